// What `perf script` prints:
// https://man7.org/linux/man-pages/man1/perf-script.1.html
//
//   comm [pid/]tid [cpu] time: period event: payload
//           address symbol+0xoffset (module)
//
// Any field may have been left out. Each event's periods are a metric with its
// name, and a clock's are `cpu`. `samples` counts those of the first event, and
// `samples:EVENT` those of another. Times, CPUs, payloads, registers, branches
// and instructions are ignored.

#include "import/Importing.h"
#include "import/PerfFrame.h"
#include "import/PerfHeader.h"
#include "import/Readers.h"
#include "model/Descriptions.h"
#include "support/Text.h"
#include "support/TextIndex.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough {
namespace {

using namespace perf;

/// In a JVM's map, `outer->inner` is a method and one inlined into it.
std::size_t findInlinedMethod(const Symbol &symbol) {
  std::size_t arrow = symbol.name.rfind("->");
  if (arrow == None || !symbol.module.ends_with(".map") ||
      symbol.name.starts_with("RegExp") ||
      symbol.name.substr(0, arrow).ends_with("operator"))
    return None;
  return arrow;
}

/// A line of `-F +srccode`.
bool isSourceCode(std::string_view line) {
  return line.size() > 1 && line[0] == '|' && isDigit(line[1]);
}

/// A label or an instruction of `-F +brstackinsn`.
bool isDisassembly(std::string_view line) {
  return line.starts_with('\t') &&
         (line.size() > AddressWidth + 1 && line[AddressWidth + 1] == '\t'
              ? line.substr(AddressWidth + 2).starts_with("insn:")
              : line.ends_with(':') && !isFrame(line));
}

/// Without call chains, perf pads a thread's name on the left.
bool hasPaddedName(const PerfHeader &header, std::string_view line) {
  return line.starts_with(' ') && !header.comm.empty() &&
         line.find_first_not_of(' ') + header.comm.size() == 16;
}

/// Whether `line` has a thread's name and more, as no detail of a sample has.
bool namesThread(const PerfHeader &header, std::string_view line) {
  return !header.comm.empty() && !isChained(line) &&
         (header.hasFields ||
          (hasPaddedName(header, line) && !findPerfFrame(header.rest).empty()));
}

class PerfReader {
public:
  explicit PerfReader(Source &source) : Input(source) {}

  Profile read() && {
    for (std::string_view line; Input.readLine(line);)
      if (!addRepeatedFrame(line) && !addLine(line))
        Input.skipLine();
    endSample();

    if (Events.empty()) {
      Output.metric(metrics::Cpu);
      warn(Output, Input,
           "there are no samples; the run may have been too short");
    }
    if (Events.size() > 1) {
      std::vector<std::string> others;
      for (const Event &event : std::span(Events).subspan(1))
        others.push_back(event.metric.name);
      warn(Output, Input,
           fmt::format("`samples` counts only the event {}; see --metric {}",
                       Events[0].name, join(others, ", ")));
    }
    if (!Events.empty() && Spelt.empty())
      warn(Output, Input,
           "no sample has a frame; give `perf script` the fields ip and sym");
    if (Lost > 0)
      warn(Output, Input,
           fmt::format("perf lost {}; lower its frequency with -F",
                       counted(toValue(Lost), "record")));
    return std::move(Output).finish();
  }

private:
  struct Event {
    std::string name;
    /// The metric to show for this event: its periods if there are any, and
    /// otherwise its samples.
    Metric metric;
    MetricId samples, periods;
  };

  /// A line's frames, innermost first, as a range of Spelt.
  struct Frames {
    std::uint32_t first, count;
  };

  /// A fast path for a line that differs from the one before only in its
  /// address. Frames without a symbol come in long runs of such lines.
  bool addRepeatedFrame(std::string_view line) {
    if (Stack.empty() || Stack.size() > limits::Depth ||
        LastLine->value.count != 1 ||
        line.size() != 1 + AddressWidth + LastLine->length ||
        !hasUsualAddress(line) || !line.ends_with(LastLine->text()))
      return false;
    Stack.push_back(Stack.back());
    return true;
  }

  [[gnu::noinline]] bool addLine(std::string_view line) {
    if (line.starts_with('\t') && Current && !isDisassembly(line) &&
        addFrame(line))
      return true;
    if (line.empty()) {
      endSample();
      return true;
    }
    // This is a comment. A thread's name may begin with `#` too, but hardly
    // with `# `.
    if (line == "#" || line.starts_with("# ")) {
      addComment(line.substr(1));
      return true;
    }
    if (isSourceCode(line) || isDisassembly(line) || addSideRecord(line))
      return true;

    const PerfHeader &header = Headers(line);
    if (trim(header.rest).starts_with("metric:"))
      return true;
    if (header.isCertain()) {
      HasCertainHeaders = true;
      beginSample(header);
      return true;
    }
    if (!HasCertainHeaders)
      return addUncertainLine(line, header);
    if (namesThread(header, line)) {
      beginSample(header);
      return true;
    }
    if (Current && (addsDetail(line) || addFrame(line)))
      return true;
    if (Current && isBlank(line.front())) {
      addSourceLine(trim(line));
      return true;
    }
    // This may be a header that cannot be read. End the sample, so that the
    // frames which follow are not added to it.
    endSample();
    return line.starts_with('#');
  }

  /// Where headers have neither time nor event, and may even be empty, only the
  /// layout says what a line is.
  bool addUncertainLine(std::string_view line, const PerfHeader &header) {
    if (isChained(line)) {
      if (!Current)
        beginSample({});
      return addFrame(line);
    }
    if (Current && addsDetail(line))
      return true;
    // Looking at the next line invalidates `line`, so examine that first. The
    // header points into a copy, and stays valid.
    bool isIndented = isBlank(line.front()), isComment = line.starts_with('#');
    if (header.hasFields || !findPerfFrame(header.rest).empty() ||
        isChained(nextLine())) {
      beginSample(header);
      return true;
    }
    if (Current && isIndented && !header.comm.empty())
      addSourceLine(header.comm);
    return isComment || (Current && isIndented);
  }

  std::string_view nextLine() {
    std::string_view head = Input.head();
    return trimEnd(takeLine(head));
  }

  /// After a call chain that is indented with tabs, a line that is indented
  /// with blanks is a frame's source line, or else the sample's last.
  bool addsDetail(std::string_view line) {
    if (!IsTabbed || !line.starts_with(' '))
      return false;
    if (line.starts_with("  ") && line.find_first_of(":[") != None &&
        line[2] != ' ')
      addSourceLine(trim(line));
    else
      endSample();
    return true;
  }

  /// What the `--show-*-events` options print between the samples.
  bool addSideRecord(std::string_view line) {
    std::size_t start = line.find("PERF_RECORD_");
    if (start == None)
      return false;
    endSample();
    line.remove_prefix(start);
    if (takeWord(line) == "PERF_RECORD_LOST" && takeWord(line) == "lost")
      Lost += parseInteger(takeWord(line)).value_or(0);
    return true;
  }

  void addComment(std::string_view text) {
    if (trim(takeUntil(text, ':')) == "hostname")
      onlyRun(Output).host = trim(text);
  }

  void beginSample(const PerfHeader &header) {
    endSample();
    Current = &eventOf(header);
    Period = header.period.value_or(0);
    Payload = header.rest;
    if (!LastThread || header.tid != Last.tid || header.pid != Last.pid ||
        header.comm != Last.name) {
      Last = {.pid = header.pid,
              .tid = header.tid,
              .name = std::string(header.comm)};
      LastThread = Output.thread(Last);
      Path.clear();
    }
  }

  Event &eventOf(const PerfHeader &header) {
    auto event = std::ranges::find(Events, header.event, &Event::name);
    if (event == Events.end()) {
      constexpr std::size_t mostEvents = 4096;
      if (Events.size() == mostEvents)
        throw Error(fmt::format("there are more than {} events", mostEvents));
      Metric samples = metrics::Samples;
      if (Events.empty())
        onlyRun(Output).properties["event"] = header.event;
      else
        samples.name += fmt::format(":{}", header.event);
      event = Events.insert(
          event, {std::string(header.event), samples, Output.metric(samples)});
      Output.describe(Output.metric(samples), sampledBy(samples));
    }
    if (header.period && !event->periods) {
      Metric samples = std::exchange(event->metric, periodMetric(header.event));
      event->periods = Output.metric(event->metric);
      Output.describe(event->periods, sampledBy(samples));
    }
    if (std::string &preferred = Output.metadata().preferredMetric;
        preferred.empty())
      preferred = event->metric.name;
    return *event;
  }

  Metric periodMetric(std::string_view event) {
    if (!event.starts_with("cpu-clock") && !event.starts_with("task-clock"))
      return {event.empty() ? "period" : std::string(event), "count"};
    return std::exchange(HasClock, true)
               ? Metric{std::string(event), "nanoseconds"}
               : metrics::Cpu;
  }

  /// Adds the frame on `line` to the stack. Apart from its address and offset
  /// nearly every line has been seen before, so it is looked up rather than
  /// parsed.
  bool addFrame(std::string_view line) {
    bool isTabbed = line.starts_with('\t');
    if (!skipAddress(line))
      return false;
    IsTabbed = isTabbed;
    line = withoutOffsets(line, Scratch);
    LastLine = &Lines.findOrAdd(line, [&] { return spell(parseSymbol(line)); });
    if (Stack.size() > limits::Depth)
      throw Error(fmt::format("the stack is deeper than the limit of {} frames",
                              limits::Depth));
    for (std::uint32_t i = 0; i < LastLine->value.count; ++i)
      Stack.push_back(Spelt[LastLine->value.first + i]);
    return true;
  }

  Frames spell(Symbol symbol) {
    std::uint32_t first = Spelt.size();
    for (std::size_t arrow; (arrow = findInlinedMethod(symbol)) != None;) {
      Spelt.push_back(frameOf({symbol.name.substr(arrow + 2), symbol.module}));
      symbol.name = symbol.name.substr(0, arrow);
    }
    Spelt.push_back(frameOf(symbol));
    return {first, std::uint32_t(Spelt.size() - first)};
  }

  FrameId frameOf(const Symbol &symbol) {
    Frame frame{.name = std::string(symbol.name),
                .module = std::string(symbol.module)};
    if (!frame.module.empty())
      Output.metadata().modules.insert({.path = frame.module});
    if (!frame.name.empty() && frame.name != "[unknown]")
      return Output.frame(frame);
    if (frame.module.empty())
      return Output.placeholder("[unknown]");
    frame.kind = FrameKind::Library;
    frame.name = frame.module.starts_with('[')
                     ? frame.module
                     : fmt::format("[{}]", baseName(frame.module));
    return Output.frame(frame);
  }

  /// `-F +srcline` puts `file:line` under each frame. Other indented lines are
  /// registers, branches and such.
  void addSourceLine(std::string_view text) {
    std::size_t colon = text.rfind(':');
    if (Stack.size() > 1 || colon == None)
      return;
    std::string_view after = text.substr(colon + 1);
    if (std::uint32_t line = toLine(parseInteger(takeWord(after)).value_or(0)))
      Place = {.file = std::string(text.substr(0, colon)), .line = line};
  }

  void endSample() {
    if (!Current)
      return;
    // Without call chains, the one frame ends the header's line.
    if (Stack.empty() && !addFrame(findPerfFrame(Payload)))
      addFrame(Payload);
    ContextId context =
        Stack.empty() ? unattributed(Output, LastThread) : placeStack();
    charge(context, Current->samples, 1);
    charge(context, Current->periods, Period);
    Current = nullptr;
    IsTabbed = false;
    Stack.clear();
    Place.reset();
  }

  void charge(ContextId context, MetricId metric, Value value) {
    Output.add(context, metric, value);
    if (Place)
      Output.locate(context, *Place, metric, value);
  }

  /// Returns the context of the current stack. Its outer frames are usually
  /// those of the sample before, so their contexts are reused.
  ContextId placeStack() {
    auto frame = Stack.rbegin();
    std::size_t depth = 0;
    for (; frame != Stack.rend() && depth < Path.size() &&
           Path[depth].first == *frame;
         ++frame)
      ++depth;
    ContextId context = depth ? Path[depth - 1].second : Root;
    Path.resize(Stack.size());
    for (; frame != Stack.rend(); ++frame) {
      context = Output.child(context, *frame, LastThread);
      Path[depth++] = {*frame, context};
    }
    return context;
  }

  Source &Input;
  Builder Output;
  std::vector<Event> Events;
  bool HasClock = false, HasCertainHeaders = false;
  Real Lost = 0;

  TextIndex<Frames> Lines;
  const TextIndex<Frames>::Entry *LastLine = nullptr;
  std::vector<FrameId> Spelt;
  PerfHeaderParser Headers;
  std::string Scratch;

  // The sample that is being read, if Current is set.
  Event *Current = nullptr;
  Value Period = 0;
  std::string Payload;
  std::vector<FrameId> Stack;
  bool IsTabbed = false;
  std::optional<Location> Place;

  Thread Last;
  ThreadId LastThread;
  std::vector<std::pair<FrameId, ContextId>> Path;
};

/// Whether a line that does not prove the format at least has the columns of a
/// sample without a call chain, or is another of perf's records.
bool resemblesSample(const PerfHeader &header, std::string_view line) {
  std::string_view frame = findPerfFrame(header.rest);
  if (findModule(frame) != None || line.find("PERF_RECORD_") != None)
    return true;
  if (!header.comm.empty() && !hasPaddedName(header, line))
    return false;
  if (std::string_view address = takeWord(frame); !address.empty())
    return address.size() > 3 && address[0] != '0';
  if (header.event.empty() && !header.rest.empty())
    return false;
  return !header.time.empty() || (header.hasFields && !header.comm.empty()) ||
         (!header.event.empty() && (header.period || header.tid != 0));
}

/// Whether one header and the line after it settle the format. A time and a
/// word with a colon do not, as many a log has them.
bool provesFormat(const PerfHeader &header, std::string_view next) {
  if (!header.isCertain())
    return header.tid != 0 && next.starts_with("\t ") && isFrame(next);
  if (header.time.empty() && header.tid == 0)
    return false;
  constexpr std::string_view microseconds = ".000000:";
  if (header.tid != 0 && !header.event.empty() && !header.time.empty() &&
      header.time.size() - header.time.find('.') >= microseconds.size())
    return true;
  return (isFrame(next) && (header.tid != 0 || isBlank(next.front()) ||
                            findModule(next) != None)) ||
         !findPerfFrame(header.rest).empty() ||
         (isFrame(header.rest) && findModule(header.rest) != None);
}

} // namespace

bool isPerfScript(std::string_view head) {
  constexpr std::size_t enoughLines = 20;
  std::size_t samples = 0, others = 0;
  while (!head.empty() && samples + others < enoughLines) {
    std::string_view line = trimEnd(takeLine(head));
    if (line.empty() || line.starts_with('#') || isSourceCode(line))
      continue;
    if (hasUsualAddress(std::string(line) + ' '))
      return true;
    PerfHeader header = parsePerfHeader(line);
    std::string_view rest = head, next = takeLine(rest);
    if (provesFormat(header, next))
      return true;
    if ((!header.time.empty() && !header.event.empty()) ||
        (header.isCertain() && (!header.time.empty() || header.tid != 0) &&
         isFrame(header.rest)) ||
        resemblesSample(header, line) ||
        (!line.starts_with(' ') && isChained(next)))
      ++samples;
    else if (samples == 0 || !line.starts_with("  "))
      ++others;
  }
  return samples > others;
}

Profile readPerfScript(Source &source) { return PerfReader(source).read(); }

} // namespace bough
