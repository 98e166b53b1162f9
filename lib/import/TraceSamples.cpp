#include "import/TraceSamples.h"

#include "import/DecimalCounts.h"
#include "model/Descriptions.h"
#include "support/Text.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace bough {

/// The times, in nanoseconds, for which a thread already has samples.
class TraceSamples::Coverage {
public:
  void add(Real begin, Real end) {
    for (auto it = BeginByEnd.lower_bound(begin);
         it != BeginByEnd.end() && it->second <= end;
         it = BeginByEnd.erase(it)) {
      begin = std::min(begin, it->second);
      end = std::max(end, it->first);
    }
    BeginByEnd[end] = begin;
  }

  /// Returns the start of the covered stretch that holds `time`, or else of the
  /// next one.
  Real nextBegin(Real time) const {
    auto it = BeginByEnd.lower_bound(time);
    return it == BeginByEnd.end() ? HUGE_VALL : it->second;
  }

private:
  std::map<Real, Real> BeginByEnd;
};

bool TraceSamples::addEvent(Json event,
                            const std::function<std::uint32_t()> &track) {
  const std::string &name = event["name"].text();
  Json data = event["args"]["data"];
  // Older versions of Chrome put a whole profile into one event.
  if (Json whole = data["cpuProfile"]; whole && name == "CpuProfile") {
    V8Profile &profile = Profiles.emplace_back(V8Profile{.track = track()});
    if (whole["startTime"] && whole["endTime"]) {
      profile.start = whole["startTime"].number();
      profile.end = whole["endTime"].number();
    }
    addChunk(profile, whole, whole["timeDeltas"], 0);
    return true;
  }
  if (event["ph"].text() != "P")
    return false;
  if (name != "Profile" && name != "ProfileChunk") {
    addSample(event, track());
    return true;
  }

  // Chunks come from V8's own thread; only `Profile` is on the sampled one.
  V8Profile *&profile = Open[{event["pid"].id(), event["id"].id()}];
  if (!profile || (name == "Profile" && profile->start))
    profile = &Profiles.emplace_back(V8Profile{.track = track()});
  if (name == "Profile") {
    profile->track = track();
    Json start = data["startTime"] ? data["startTime"] : event["ts"];
    profile->start = start ? start.number() : 0;
  }
  if (Json end = data["endTime"])
    profile->end = end.number();
  addChunk(*profile, data["cpuProfile"], data["timeDeltas"],
           event["ts"] ? event["ts"].number() : 0);
  return true;
}

void TraceSamples::addChunk(V8Profile &profile, Json chunk, Json deltas,
                            Real time) {
  for (Json node : chunk["nodes"])
    addV8Node(Output, profile.tree, node);
  std::vector<TimedSample> samples;
  Json::Iterator delta = deltas.begin();
  for (Json node : chunk["samples"]) {
    samples.push_back({node.integer()});
    if (delta == deltas.end()) {
      ++Untimed;
      continue;
    }
    samples.back().nanos = toValue((*delta).number() * 1000);
    ++delta;
  }
  profile.count += samples.size();
  profile.chunks.push_back({time, std::move(samples)});
}

Value TraceSamples::frameNumber(const std::string &key) {
  return FrameNumbers.try_emplace(key, FrameNumbers.size()).first->second;
}

void TraceSamples::addStackFrame(Json frame) {
  Value number = frameNumber(frame.key());
  const std::string &name = frame["name"].text();
  StackFrames.define(number,
                     Output.function(name.empty() ? "[unnamed]" : name));
  if (Json parent = frame["parent"])
    StackFrames.setParent(number, frameNumber(parent.id()));
}

/// These nodes have negative numbers, apart from those of `stackFrames`.
Value TraceSamples::nodeOfStack(Json stack) {
  Value node = 0;
  for (Json name : stack) {
    FrameId frame = Output.function(name.id());
    auto [entry, isNew] =
        SpeltNodes.try_emplace({node, frame}, -1 - std::ssize(SpeltNodes));
    if (isNew)
      StackFrames.define(entry->second, frame);
    if (isNew && node != 0)
      StackFrames.setParent(entry->second, node);
    node = entry->second;
  }
  return node;
}

TraceSamples::Event &TraceSamples::eventNamed(const std::string &name) {
  auto event = std::ranges::find(Events, name, &Event::name);
  if (event != Events.end())
    return *event;
  constexpr std::size_t mostEvents = 4096;
  if (Events.size() == mostEvents)
    throw Error(fmt::format("the samples have more than {} names", mostEvents));
  return Events.emplace_back(Event{name});
}

void TraceSamples::addSample(Json sample, std::uint32_t track) {
  Json stack = sample["stack"];
  if (!sample["sf"] && stack.begin() == stack.end()) {
    ++Stackless;
    return;
  }
  Value node =
      sample["sf"] ? frameNumber(sample["sf"].id()) : nodeOfStack(stack);
  Event &event = eventNamed(sample["name"].text());
  event.weights[{track, node}] +=
      sample["weight"] ? sample["weight"].number() : 1;
  if (Json time = sample["ts"])
    event.samplesByTrack[track].push_back(
        {node, toValue(time.number() * 1000)});
  else
    ++event.untimed;
  ++Count;
}

MetricId TraceSamples::timeMetric() {
  MetricId metric = Output.metric(Time);
  Output.describe(metric, sampledBy(metrics::Samples));
  return metric;
}

/// Leaves out the samples in `covered`, and then adds its own time to that.
void TraceSamples::finish(V8Profile &profile, ThreadId thread,
                          Coverage &covered) {
  std::ranges::stable_sort(profile.chunks, {}, &Chunk::time);
  std::deque<TimedSample> samples;
  Real elapsed = 0;
  for (const Chunk &chunk : std::exchange(profile.chunks, {}))
    for (auto [node, delta] : chunk.samples)
      samples.push_back({node, toValue(elapsed += delta)});
  std::ranges::stable_sort(samples, {}, &TimedSample::nanos);

  const Real start = profile.start.value_or(0) * 1000;
  const Real first = start + samples.front().nanos;
  const Real last =
      std::max(start + samples.back().nanos,
               profile.start && profile.end ? *profile.end * 1000 : first);
  MetricId count = Output.metric(metrics::Samples), time = timeMetric();
  for (Real next = last; !samples.empty(); samples.pop_back()) {
    Real now = start + samples.back().nanos;
    Real end = std::min(std::exchange(next, now), covered.nextBegin(now));
    if (covered.nextBegin(now) <= now) {
      ++Doubled;
      continue;
    }
    ContextId context =
        profile.tree.contextOf(Output, samples.back().node, thread);
    Output.add(context, count, 1);
    Output.add(context, time, toValue(end - now));
    ++Count;
  }
  if (first < last)
    covered.add(first, last);
}

/// Two profilers can watch one thread at once, as Node's --cpu-prof and its
/// tracing do. Adding both would count that time twice, so where they overlap
/// only the profile with more samples is used.
void TraceSamples::finishProfiles(std::span<const Thread> tracks) {
  std::erase_if(Profiles, [](const V8Profile &it) { return it.count == 0; });
  std::ranges::stable_sort(Profiles, std::greater(), &V8Profile::count);
  std::map<std::uint32_t, Coverage> byTrack;
  for (V8Profile &profile : Profiles) {
    Coverage unknown;
    finish(profile, Output.thread(tracks[profile.track]),
           profile.start ? byTrack[profile.track] : unknown);
  }
}

void TraceSamples::chargeTime(Event &event, std::span<const Thread> tracks) {
  Untimed += event.untimed;
  std::map<ThreadId, std::deque<TimedSample>> byThread;
  for (const auto &[track, samples] : std::exchange(event.samplesByTrack, {}))
    std::ranges::copy(
        samples, std::back_inserter(byThread[Output.thread(tracks[track])]));
  for (auto &[thread, samples] : byThread)
    chargeIntervals(Output, timeMetric(), std::move(samples), INT64_MIN,
                    [&](Value node) {
                      return StackFrames.contextOf(Output, node, thread);
                    });
}

/// As with perf, `samples` is of the first event, and `samples:NAME` of
/// another. V8's samples, which have no name, come first.
void TraceSamples::finishEvents(std::span<const Thread> tracks,
                                const Source &source) {
  std::vector<std::string> others;
  for (Event &event : Events) {
    bool isFirst =
        Profiles.empty() ? &event == &Events.front() : event.name.empty();
    std::string metric = metrics::Samples.name;
    if (!isFirst)
      others.push_back(
          metric +=
          ':' + (event.name.empty() ? "unnamed" : printable(event.name)));
    DecimalCounts counts;
    for (const auto &[key, weight] : event.weights)
      counts.add(StackFrames.contextOf(Output, key.second,
                                       Output.thread(tracks[key.first])),
                 toValue(std::trunc(weight)),
                 static_cast<double>(weight - std::trunc(weight)));
    counts.addTo(Output, source, metric);
    if (isFirst)
      chargeTime(event, tracks);
  }
  if (!others.empty())
    warn(Output, source,
         "`samples` counts only one kind of sample; see --metric " +
             join(others, ", "));
}

std::size_t TraceSamples::finish(std::span<const Thread> tracks,
                                 const Source &source) {
  finishProfiles(tracks);
  finishEvents(tracks, source);
  std::size_t undefined = StackFrames.undefined().size();
  for (V8Profile &profile : Profiles)
    undefined += profile.tree.undefined().size();

  if (Doubled > 0)
    warn(Output, source,
         fmt::format("left out {} that a second profiler took of the same "
                     "thread and time",
                     counted(Doubled, "sample")));
  if (Stackless > 0)
    warn(Output, source,
         fmt::format("left out {} without a stack",
                     counted(Stackless, "sample")));
  if (undefined > 0)
    warn(Output, source,
         fmt::format("samples refer to {} that the trace lacks, and are under "
                     "[unknown]",
                     counted(undefined, "frame")));
  if (Untimed > 0)
    warn(Output, source,
         fmt::format("found no time for {}", counted(Untimed, "sample")));
  return Count;
}

} // namespace bough
