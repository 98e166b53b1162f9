#include "recording/Measures.h"
#include "sidedata/Timing.h"

#include <algorithm>
#include <fmt/format.h>
#include <unordered_set>

namespace bough::recording {
namespace {

void addDurations(const abi::TimingRecord &timing, ContextId context,
                  Builder &builder) {
  side::attach(
      builder, context,
      side::Extremes{toValue(timing.leastNanos), toValue(timing.mostNanos)},
      std::max<Value>(toValue(timing.totalNanos), 1));
  for (unsigned bucket = 0; bucket < abi::DurationBuckets; ++bucket)
    side::attach(builder, context, side::DurationBucket::numbered(bucket),
                 timing.buckets[bucket]);
}

/// Pairs entries with exits. An exit whose entry was dropped begins with the
/// oldest event, and an entry that has no exit ends with what encloses it.
void addTrace(const Image &image, const ImageMeasure &measure,
              const abi::TraceRecord &ring, SourceTree &tree,
              Builder &builder) {
  const uint64_t capacity = ring.header.subject[0];
  if (capacity !=
          (measure.bytes.size() - sizeof ring) / sizeof(abi::TraceEvent) ||
      !capacity)
    throw Error("the recording is corrupt: a trace has the wrong size");
  const uint64_t dropped = ring.written - std::min(ring.written, capacity);
  if (dropped)
    builder.metadata().warnings.insert(fmt::format(
        "the trace of thread {} keeps its newest {} events and has dropped {}; "
        "BOUGH_TRACE_EVENTS sets the number",
        image.threads[measure.thread].tid, capacity, dropped));

  std::map<uint32_t, side::Trace> callsBySlot;
  std::vector<abi::TraceEvent> open;
  Value oldest = -1, latest = 0;
  const auto close = [&] {
    const Value start = toValue(open.back().nanos);
    callsBySlot[open.back().slot].calls.push_back({start, latest - start});
    open.pop_back();
  };
  for (uint64_t index = dropped; index < ring.written; ++index) {
    abi::TraceEvent event;
    std::memcpy(&event,
                measure.bytes.data() + sizeof ring +
                    index % capacity * sizeof event,
                sizeof event);
    event.nanos = latest = std::max(latest, toValue(event.nanos));
    oldest = oldest < 0 ? latest : oldest;
    if (!event.isExit) {
      open.push_back(event);
      continue;
    }
    while (!open.empty() && open.back().slot != event.slot)
      close();
    if (open.empty())
      open.push_back({static_cast<uint64_t>(oldest), event.slot, false});
    close();
  }
  latest = std::max(latest, toValue(image.threads[measure.thread].endNanos
                                        ? image.threads[measure.thread].endNanos
                                        : image.process.header.latestNanos));
  while (!open.empty())
    close();
  for (const auto &[slot, calls] : callsBySlot)
    if (const auto position = image.positionOf(slot))
      side::attach(builder, tree.idOf(tree.at(*position, measure.thread)),
                   calls);
}

} // namespace

void addTimings(const Image &image, SourceTree &tree, Builder &builder) {
  std::unordered_set<const Context *> timed;
  for (uint32_t block = 0; block < image.blocks.size(); ++block)
    if (const ImageFunction &function =
            image.functions[image.blocks[block].function];
        function.mode == abi::Mode::Timed && function.ownNode)
      timed.insert(
          &tree.at({block, function.ownNode}, image.blocks[block].thread));
  if (timed.empty()) {
    if (image.process.has(abi::WithTrace))
      builder.metadata().warnings.insert(
          "there is no trace: build with --bough-mode=timed");
    return;
  }

  const auto isRegion = [&](const Context &context) {
    return context.frame < image.frames.size() &&
           image.frames[context.frame].info.kind == abi::FrameKind::Region;
  };
  // Inlined functions and loops have no probes, so their time is their owner's.
  const MetricId wall = builder.metric(metrics::Wall);
  const auto charge = [&](Context *context, uint64_t nanos) {
    while (context && !timed.contains(context) && !isRegion(*context))
      context = context->parent;
    if (context && nanos)
      builder.add(tree.idOf(*context), wall, toValue(nanos));
  };
  forEach<abi::TimingRecord>(
      image, [&](const ImageMeasure &measure, const abi::TimingRecord &timing) {
        if (measure.position.block == None)
          return;
        Context &context = tree.at(measure.position, measure.thread);
        charge(&context, timing.tailNanos);
        charge(isRegion(context) ? context.parent
                                 : &tree.callerOf(measure.position.block),
               timing.leadNanos);
        if (timing.calls)
          addDurations(timing, tree.idOf(context), builder);
      });
  builder.metadata().preferredMetric = metrics::Wall.name;

  forEach<abi::TraceRecord>(
      image, [&](const ImageMeasure &measure, const abi::TraceRecord &ring) {
        addTrace(image, measure, ring, tree, builder);
      });
}

} // namespace bough::recording
