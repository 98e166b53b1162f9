// Measures CPU time. Timers on each thread's CPU clock interrupt it, and each
// sample records the context ID and the stack below instrumented code. There is
// no helper thread.

#ifndef BOUGH_RT_SAMPLER_H
#define BOUGH_RT_SAMPLER_H

#include "rt/FastTimer.h"

namespace bough::rt {

struct Thread;

/// The sampler's part of a `Thread`.
struct Sampling {
  static constexpr int NoTimer = -1;

  int timer = NoTimer; ///< Fires at the kernel's tick.
  FastTimer fastTimer;
  char *stack = nullptr; ///< Has `SampleStackBytes`.
  /// The size of the thread's alternate signal stack at its last sample.
  size_t alternateStackBytes = 0;

  /// The clocks that the kernel advances by whole ticks, at the last of those.
  uint64_t userClock = 0, tickClock = 0;
  /// CPU time that has passed, but that no sample stands for yet.
  uint64_t unspentNanos = 0;
};

/// `askedRate` is in samples per second of CPU time, or 0 for the usual rate.
/// Needs `sharedState`.
void prepareSampling(uint32_t askedRate);

/// Start or stop a thread's timers. Both need signals blocked, and
/// `startSampling` has to be called on the thread itself.
void startSampling(Thread &thread);
void stopSampling(Thread &thread);

/// If the thread blocks the `SampleSignal`, samples may be waiting that would
/// kill its next program. This takes them away, and leaves only the tick.
void dropWaitingSamples();

/// Whether a `SampleSignal` is one that the sampler has asked for.
bool isSample(const siginfo_t &info);

/// Records where the signal found the calling thread.
void takeSample(const siginfo_t &info, const ucontext_t &state);

} // namespace bough::rt

#endif
