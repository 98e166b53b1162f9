#include "import/TraceSamples.h"

#include "model/Checked.h"
#include "model/Descriptions.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough {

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
  for (const TimedSample &sample : samples)
    profile.length += Real(sample.nanos) / 1000;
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

void TraceSamples::addSample(Json sample, std::uint32_t track) {
  Json stack = sample["stack"];
  if (!sample["sf"] && stack.begin() == stack.end()) {
    ++Stackless;
    return;
  }
  Value node =
      sample["sf"] ? frameNumber(sample["sf"].id()) : nodeOfStack(stack);
  addChecked(Weights[{track, node}],
             sample["weight"] ? sample["weight"].integer() : 1,
             metrics::Samples.name);
  if (Json time = sample["ts"])
    SamplesByTrack[track].push_back({node, toValue(time.number() * 1000)});
  else
    ++Untimed;
  ++Count;
}

MetricId TraceSamples::timeMetric() {
  MetricId metric = Output.metric(Time);
  Output.describe(metric, sampledBy(metrics::Samples));
  return metric;
}

void TraceSamples::finish(V8Profile &profile, ThreadId thread) {
  auto contextOf = [&](Value node) {
    return profile.tree.contextOf(Output, node, thread);
  };
  MetricId count = Output.metric(metrics::Samples);
  std::ranges::stable_sort(profile.chunks, {}, &Chunk::time);
  std::deque<TimedSample> samples;
  Real elapsed = 0;
  for (const Chunk &chunk : std::exchange(profile.chunks, {}))
    for (auto [node, delta] : chunk.samples) {
      Output.add(contextOf(node), count, 1);
      samples.push_back({node, toValue(elapsed += delta)});
    }
  if (profile.start && profile.end)
    elapsed = (*profile.end - *profile.start) * 1000;
  chargeIntervals(Output, timeMetric(), std::move(samples), elapsed, contextOf);
}

/// Two profilers can watch one thread at once, as do Node's --cpu-prof and its
/// tracing. To add both would count that time twice, so the fuller one stays.
void TraceSamples::dropOverlapping(const Source &source) {
  std::ranges::stable_sort(Profiles, std::greater(), &V8Profile::count);
  std::deque<V8Profile> kept;
  std::size_t dropped = 0;
  for (V8Profile &profile : Profiles) {
    auto overlaps = [&](const V8Profile &other) {
      if (other.track != profile.track || !other.start || !profile.start)
        return false;
      Real common = std::min(*profile.start + profile.length,
                             *other.start + other.length) -
                    std::max(*profile.start, *other.start);
      return common > profile.length / 2;
    };
    if (std::ranges::any_of(kept, overlaps)) {
      dropped += profile.count;
    } else if (profile.count > 0) {
      Count += profile.count;
      kept.push_back(std::move(profile));
    }
  }
  Profiles = std::move(kept);
  if (dropped > 0)
    warn(Output, source,
         fmt::format("left out {} that a second profiler took of the same "
                     "thread and time",
                     counted(dropped, "sample")));
}

std::size_t TraceSamples::finish(std::span<const Thread> tracks,
                                 const Source &source) {
  dropOverlapping(source);
  if (Stackless > 0)
    warn(Output, source,
         fmt::format("left out {} without a stack",
                     counted(Stackless, "sample")));
  if (Count == 0)
    return 0;

  std::size_t undefined = 0;
  for (V8Profile &profile : Profiles) {
    finish(profile, Output.thread(tracks[profile.track]));
    undefined += profile.tree.undefined().size();
  }
  for (const auto &[key, weight] : Weights)
    Output.add(StackFrames.contextOf(Output, key.second,
                                     Output.thread(tracks[key.first])),
               Output.metric(metrics::Samples), weight);
  std::map<ThreadId, std::deque<TimedSample>> byThread;
  for (const auto &[track, samples] : std::exchange(SamplesByTrack, {}))
    std::ranges::copy(
        samples, std::back_inserter(byThread[Output.thread(tracks[track])]));
  for (auto &[thread, samples] : byThread) {
    chargeIntervals(Output, timeMetric(), std::move(samples), INT64_MIN,
                    [&](Value node) {
                      return StackFrames.contextOf(Output, node, thread);
                    });
  }
  undefined += StackFrames.undefined().size();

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
