// The probes of --bough-mode=timed. They read the time stamp counter, and keep
// for each thread a clock from which their own cost has been taken.
//
// If a signal handler with timed calls interrupts a probe, that one interval
// may be lost or counted twice. We accept that, as blocking signals would cost
// many times as much as the probe.

#include "rt/Catalog.h"
#include "rt/Measure.h"
#include "rt/Process.h"
#include "rt/Text.h"

#include <algorithm>
#include <tuple>

namespace bough::rt {

struct TimedCall {
  uint64_t startNanos;
  abi::TimingRecord *timing;
};

[[gnu::noinline]] TimedCall enterTimed() BOUGH_EXPORT(BOUGH_TIME_ENTER);
[[gnu::noinline]] void exitTimed(uint64_t startNanos, abi::TimingRecord *timing)
    BOUGH_EXPORT(BOUGH_TIME_EXIT);

namespace {

/// Nanoseconds per tick, times 2^32; 0 until the first timed call.
uint64_t scale;
uint64_t probeTicks;
uint64_t originTicks, originNanos;

/// Whether the thread has begun to time calls, and still can.
bool isTiming(const Thread &thread) {
  return thread.probedAt && !lacksTimeStamps;
}

uint64_t nanosOf(uint64_t count) {
  return static_cast<__uint128_t>(count) * scale >> 32;
}

/// Returns the nanoseconds since the thread's last probe.
uint64_t advance(Thread &thread) {
  const uint64_t now = readTimeStamp();
  const auto elapsed = static_cast<int64_t>(now - thread.probedAt - probeTicks);
  // A probe that was quicker than the average leaves a debt for the next.
  thread.probedAt =
      elapsed >= 0 || elapsed < -8 * static_cast<int64_t>(probeTicks)
          ? now
          : now - elapsed;
  const uint64_t nanos = nanosOf(std::max<int64_t>(elapsed, 0));
  thread.timedNanos += nanos;
  return hasFlags(abi::Paused) ? 0 : nanos;
}

void trace(Thread &thread, uint32_t slot, bool isExit) {
  abi::TraceRecord &ring = *thread.trace;
  if (hasFlags(abi::Paused))
    return;
  reinterpret_cast<abi::TraceEvent *>(
      &ring + 1)[ring.written % ring.header.subject[0]] = {
      originNanos + nanosOf(thread.probedAt - originTicks), slot, isExit};
  storeRelease(ring.written, ring.written + 1);
}

/// The tick count and the time at one moment, from the closest of a few
/// readings.
std::pair<uint64_t, uint64_t> readBothClocks(clockid_t clock) {
  std::pair<uint64_t, uint64_t> best;
  for (uint64_t round = 0, narrowest = UINT64_MAX; round < 8; ++round) {
    const uint64_t before = readTimeStamp(), nanos = clockNanos(clock),
                   width = readTimeStamp() - before;
    if (width < narrowest)
      narrowest = width, best = {before + width / 2, nanos};
  }
  return best;
}

/// Times empty calls, with the probes themselves. Needs `sharedState`.
uint64_t measureProbes(Thread &thread) {
  constexpr unsigned Calls = 64;
  static abi::TimingRecord unused;
  unused.header.record.kind = abi::TimingRecord::Kind;
  thread.probedAt = readTimeStamp();
  uint64_t least = UINT64_MAX;
  for (int round = 0; round < 16; ++round) {
    const uint64_t start = readTimeStamp();
    for (unsigned call = 0; call < Calls; ++call) {
      unused.leadNanos += advance(thread);
      exitTimed(thread.timedNanos, &unused);
    }
    least = std::min(least, readTimeStamp() - start);
  }
  return least / (2 * Calls);
}

void calibrate(Thread &thread) {
  constexpr uint64_t SpanNanos = 300'000;
  const Locked locked;
  if (scale)
    return;
  const auto [firstTicks, firstNanos] = readBothClocks(CLOCK_MONOTONIC);
  probeTicks = measureProbes(thread);
  while (clockNanos(CLOCK_MONOTONIC) < firstNanos + SpanNanos) {
  }
  const auto [lastTicks, lastNanos] = readBothClocks(CLOCK_MONOTONIC);
  std::tie(originTicks, originNanos) = readBothClocks(CLOCK_REALTIME);
  storeRelease(scale, static_cast<uint64_t>(0x1p32 * (lastNanos - firstNanos) /
                                            (lastTicks - firstTicks)));
  static Text cost;
  cost << nanosOf(1000 * probeTicks);
  addProperty("probe-picoseconds", cost.data(), length(cost.data()));
}

/// Adds the context's record and, on a thread's first timed call, prepares the
/// thread. The time that this takes is not charged to any context.
[[gnu::noinline]] abi::TimingRecord *firstEntry(Thread &thread, uint32_t slot) {
  const NoSignals quiet;
  const bool isFirst = !thread.probedAt;
  const uint64_t sinceProbe = readTimeStamp() - thread.probedAt;
  if (isFirst) {
    calibrate(thread);
    if (hasFlags(abi::WithTrace))
      thread.trace = measure<abi::TraceRecord>(
          thread, 0, traceEvents(), 0, traceEvents() * sizeof(abi::TraceEvent));
  }
  auto *timing = measure<abi::TimingRecord>(thread, slot);
  thread.probedAt = readTimeStamp() - (isFirst ? 0 : sinceProbe);
  return timing;
}

/// The tag may have changed since the call began.
abi::TimingRecord &underPresentTag(Thread &thread, abi::TimingRecord &timing) {
  if (!thread.hosts || !timing.header.slot)
    return timing;
  auto *present = measure<abi::TimingRecord>(
      thread, offsetOf(findTaggedSlot(thread, at<Slot>(timing.header.slot))));
  return present ? *present : timing;
}

} // namespace

TimedCall enterTimed() {
  Thread *thread = self;
  const uint32_t slot = currentSlot();
  if (!thread || !slot || lacksTimeStamps)
    return {};
  const MeasureKey key{abi::TimingRecord::Kind, slot, {}};
  auto *timing =
      thread->measures.find<abi::TimingRecord>(key.first(), key.second());
  if ((!timing || !thread->probedAt) && !(timing = firstEntry(*thread, slot)))
    return {};
  timing->leadNanos += advance(*thread);
  if (thread->trace)
    trace(*thread, slot, false);
  return {thread->timedNanos, timing};
}

void exitTimed(uint64_t startNanos, abi::TimingRecord *timing) {
  Thread *thread = self;
  if (!timing || !thread || !isTiming(*thread))
    return;
  if (timing->header.record.kind != abi::TimingRecord::Kind) [[unlikely]]
    return settleTime(*thread); // The call began before a fork.
  underPresentTag(*thread, *timing).tailNanos += advance(*thread);
  if (thread->trace)
    trace(*thread, timing->header.slot, true);
  // A fiber that has changed threads has also changed clocks.
  if (hasFlags(abi::Paused) || startNanos > thread->timedNanos)
    return;
  const uint64_t nanos = thread->timedNanos - startNanos;
  timing->leastNanos =
      timing->calls++ ? std::min(timing->leastNanos, nanos) : nanos;
  timing->mostNanos = std::max(timing->mostNanos, nanos);
  timing->totalNanos += nanos;
  uint32_t &bucket = timing->buckets[abi::bucketOf(nanos)];
  bucket += bucket != UINT32_MAX;
}

void settleTime(Thread &thread) {
  if (isTiming(thread) && currentSlot())
    if (auto *timing = measure<abi::TimingRecord>(thread, currentSlot()))
      timing->tailNanos += advance(thread);
}

} // namespace bough::rt
