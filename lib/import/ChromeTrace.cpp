// Chrome's Trace Event Format, which uftrace, llvm-xray and -ftime-trace write:
// https://docs.google.com/document/d/1CvAClvFfyA5R-PhYUmn5OOQtYMH4h6I0nSsKchNAySU
//
// Begin, end and complete events become `wall` and `calls`, and samples become
// `samples` and `sampled_time`. Other events are counted in a warning.
// Arguments are ignored.

#include "bough/Stream.h"
#include "formats/Lookahead.h"
#include "import/Readers.h"
#include "import/TraceSamples.h"
#include "support/Text.h"

#include <algorithm>
#include <deque>
#include <fmt/format.h>

namespace bough {
namespace {

enum class Phase : std::uint8_t { Begin, End, Complete };

struct Event {
  Value start, end;
  FrameId frame; ///< An End may have none.
  std::uint32_t track;
  std::uint32_t order;      ///< Its place in the file.
  std::uint32_t depth : 24; ///< Of a Begin, among the other Begins.
  Phase phase : 8;
};
static_assert(sizeof(Event) == 32,
              "all events are held, in order to be sorted");

/// Unlike a vector, it never holds its content twice in order to grow.
using Events = std::deque<Event>;
using Range = std::ranges::subrange<Events::iterator>;

/// Turns the spans of one thread, in the order of their starts, into calls.
class Nester {
public:
  Nester(Builder &builder, ThreadId thread)
      : Calls(builder,
              {.thread = thread, .clock = builder.metric(metrics::Wall)}) {}

  void enter(Event span) {
    while (!Open.empty() && !holds(Open.back(), span))
      leave(span.start);
    if (!Open.empty() && span.end > Open.back().end) {
      span.end = Open.back().end;
      ++Overlaps;
    }
    Calls.enter(span.frame, span.start);
    Open.push_back(span);
  }

  /// Returns how many spans had to be shortened.
  std::size_t finish() {
    while (!Open.empty())
      leave(INT64_MAX);
    return Overlaps;
  }

private:
  static bool holds(const Event &outer, const Event &inner) {
    if (outer.phase == Phase::Begin && inner.phase == Phase::Begin)
      return outer.depth < inner.depth && inner.start <= outer.end;
    if (inner.start >= outer.end)
      return outer.start == inner.start && outer.end == inner.end;
    // Of two that overlap, as after rounding, shorten the one that loses less.
    return Real(inner.end) - outer.end <= Real(outer.end) - inner.start;
  }

  void leave(Value latest) {
    Overlaps += Open.back().end > latest;
    Calls.exit(std::min(Open.back().end, latest));
    Open.pop_back();
  }

  Stream Calls;
  std::vector<Event> Open;
  std::size_t Overlaps = 0;
};

/// What the format calls an event that is no part of a stack.
std::string_view kindOf(std::string_view phase) {
  constexpr std::pair<std::string_view, std::string_view> kinds[] = {
      {"iIR", "instant"}, {"C", "counter"},  {"bneSTpF", "asynchronous"},
      {"stf", "flow"},    {"NOD", "object"}, {"Vv", "memory"}};
  for (auto [phases, kind] : kinds)
    if (phase.size() == 1 && phases.find(phase) != std::string_view::npos)
      return kind;
  return "other";
}

bool beginsWithArray(Source &source) {
  for (std::size_t bytes = detail::Lookahead::UsualBytes;; bytes *= 2) {
    std::string_view head = detail::Lookahead::head(source, bytes);
    if (std::size_t first = head.find_first_not_of(" \t\r\n");
        first != head.npos)
      return head[first] == '[';
    if (head.size() < bytes || bytes > limits::LineBytes)
      return false;
  }
}

class TraceReader {
public:
  explicit TraceReader(Source &source) : Input(source) {}

  Profile read() && {
    JsonReader json;
    bool isArray = beginsWithArray(Input);
    json.each(isArray ? "*" : "traceEvents/*", [&](Json event) { add(event); });
    if (!isArray)
      readOtherMembers(json);
    if (!json.readLog(Input))
      warn(Output, Input, "the trace is cut short");
    findProcesses();
    std::size_t samples = Samples.finish(Tracks, Input);
    if (All.empty() && samples == 0)
      throw Error("the trace has no begin, end or complete events, and no "
                  "samples" +
                  (Ignored.empty() ? "" : "; it has only " + listIgnored()));
    if (samples > 0)
      Output.metadata().preferredMetric =
          (All.empty() ? Samples.preferredMetric() : metrics::Wall).name;
    if (samples > 0 && !All.empty())
      warn(Output, Input,
           fmt::format("`wall` holds only the events; for the {}, see "
                       "--metric {} or {}",
                       counted(samples, "sampled stack"),
                       TraceSamples::Time.name, metrics::Samples.name));
    if (!Ignored.empty())
      warn(Output, Input,
           fmt::format("left out what is on no stack: {}", listIgnored()));

    std::sort(All.begin(), All.end(), [&](const Event &a, const Event &b) {
      return sortKey(a) < sortKey(b);
    });
    for (auto first = All.begin(); first != All.end();) {
      auto last = std::find_if(first, All.end(), [&](const Event &event) {
        return event.track != first->track;
      });
      replay({first, last}, Output.thread(Tracks[first->track]));
      first = last;
    }
    All = {};

    report(Strays, "ignored {} that matched no begin event", "end event");
    report(Unended, "closed {} without an end at the last time of its thread",
           "event");
    report(Instants, "gave no time to {} without a duration", "complete event");
    report(Overlaps, "shortened {} that overlapped another", "event");
    return std::move(Output).finish();
  }

private:
  void readOtherMembers(JsonReader &json) {
    json.each("stackFrames/*", [&](Json it) { Samples.addStackFrame(it); });
    json.each("samples/*",
              [&](Json it) { Samples.addSample(it, trackOf(it)); });
    json.each("systemTraceEvents", [&](Json text) {
      if (!text.text().empty() || text.begin() != text.end())
        warn(Output, Input, "left out the kernel's trace, systemTraceEvents");
    });
    // Bough's own writer keeps there what a profile lacks.
    json.each("otherData/warnings/*",
              [&](Json text) { warn(Output, Input, printable(text.text())); });
  }

  /// The elements of `samples` name a thread, but not its process.
  void findProcesses() {
    for (const auto &[ids, track] : TrackIds)
      if (auto lone = TrackIds.find({"", ids.second}); lone != TrackIds.end())
        Tracks[lone->second] = Tracks[track];
  }

  std::string listIgnored() const {
    std::vector<std::string> parts;
    for (auto [kind, count] : Ignored)
      parts.push_back(counted(count, fmt::format("{} event", kind)));
    return join(parts, ", ");
  }

  void add(Json json) {
    std::string_view phase = json["ph"].text(), name = json["name"].text();
    if (phase == "M" && name == "thread_name")
      Tracks[trackOf(json)].name = json["args"]["name"].text();
    if (phase == "B" || phase == "E" || phase == "X")
      addSpan(json, phase, name);
    // To spare a comma, some writers end their list with `{}`.
    else if (phase != "M" && json.begin() != json.end() &&
             !Samples.addEvent(json, [&] { return trackOf(json); }))
      ++Ignored[kindOf(phase)];
  }

  void addSpan(Json json, std::string_view phase, std::string_view name) {
    // Clang repeats its time as sums, on threads that it makes up.
    if (name.starts_with("Total ") && json["args"]["avg ms"])
      return;
    if (All.size() == UINT32_MAX)
      throw Error("there are too many events");

    Event event{.track = trackOf(json), .order = std::uint32_t(All.size())};
    event.phase = phase == "B"   ? Phase::Begin
                  : phase == "E" ? Phase::End
                                 : Phase::Complete;
    if (!name.empty() || event.phase != Phase::End)
      event.frame = Output.function(name.empty() ? "[unnamed]" : name);
    event.start = event.end = toValue(json.required("ts").number() * 1000);
    if (Json duration = json["dur"]; phase == "X") {
      if (duration && duration.number() >= 0)
        event.end = toValue(event.start + duration.number() * 1000);
      else
        ++Instants;
    }
    if (!All.empty())
      voteOnOrder(All.back(), event);
    All.push_back(event);
  }

  /// Ids are usually numbers, but any string will do.
  std::uint32_t trackOf(Json event) {
    std::string pid = event["pid"].id();
    std::string tid = event["tid"] ? event["tid"].id() : pid;
    auto [entry, isNew] = TrackIds.try_emplace({pid, tid}, Tracks.size());
    if (isNew)
      Tracks.push_back({.pid = parseInteger(pid).value_or(0),
                        .tid = parseInteger(tid).value_or(0),
                        .name = parseInteger(tid) ? "" : tid});
    return entry->second;
  }

  /// Of two complete events that coincide, only the file's habit tells which is
  /// the parent: some writers list an event as it begins, and some as it ends.
  void voteOnOrder(const Event &a, const Event &b) {
    if (a.track == b.track && a.phase == Phase::Complete && b.phase == a.phase)
      ChildrenFirst += (b.start <= a.start && a.end <= b.end) -
                       (a.start <= b.start && b.end <= a.end);
  }

  /// By thread; in each, begins and ends come before complete events.
  std::tuple<std::uint32_t, bool, Value, Value, std::uint32_t>
  sortKey(const Event &event) const {
    bool complete = event.phase == Phase::Complete;
    return {event.track, complete, event.start, ~event.end,
            complete && ChildrenFirst > 0 ? ~event.order : event.order};
  }

  /// Gives each Begin its end and its depth.
  void pairUp(const Range &marks, Value lastTime) {
    std::vector<Event *> open;
    for (Event &event : marks) {
      if (event.phase == Phase::Begin) {
        event.depth = std::min(open.size(), limits::Depth);
        event.end = lastTime;
        open.push_back(&event);
      } else if (open.empty() ||
                 (event.frame && event.frame != open.back()->frame)) {
        ++Strays;
      } else {
        open.back()->end = event.start;
        open.pop_back();
      }
    }
    Unended += open.size();
  }

  void replay(const Range &events, ThreadId thread) {
    auto complete = std::ranges::find_if(events, [](const Event &event) {
      return event.phase == Phase::Complete;
    });
    Range marks(events.begin(), complete);
    pairUp(marks, std::ranges::max(events, {}, &Event::end).end);

    Nester nester(Output, thread);
    for (const Event &mark : marks) {
      if (mark.phase == Phase::End)
        continue;
      // A mark of no length may be followed by the parent of a complete event.
      Value reach = mark.end == mark.start ? INT64_MAX : mark.end;
      while (complete != events.end() &&
             std::pair(complete->start, ~complete->end) <
                 std::pair(mark.start, ~reach))
        nester.enter(*complete++);
      nester.enter(mark);
    }
    while (complete != events.end())
      nester.enter(*complete++);
    Overlaps += nester.finish();
  }

  void report(std::size_t count, fmt::format_string<std::string> message,
              std::string_view noun) {
    if (count > 0)
      warn(Output, Input, fmt::format(message, counted(count, noun)));
  }

  Source &Input;
  Builder Output;
  TraceSamples Samples{Output};
  std::map<std::string_view, std::size_t> Ignored; ///< By kind.
  Events All;
  std::vector<Thread> Tracks;
  std::map<std::pair<std::string, std::string>, std::uint32_t> TrackIds;
  std::int64_t ChildrenFirst = 0;
  std::size_t Strays = 0, Unended = 0, Overlaps = 0, Instants = 0;
};

} // namespace

bool isChromeTrace(std::string_view head) {
  return JsonReader::has(head, {"traceEvents", "stackFrames",
                                "systemTraceEvents", "samples/*/sf", "*/ph"});
}

Profile readChromeTrace(Source &source) { return TraceReader(source).read(); }

} // namespace bough
