// Adds samples to the recording. Those with the same stack share an entry.

#ifndef BOUGH_RT_SAMPLES_H
#define BOUGH_RT_SAMPLES_H

#include <cstdint>
#include <ucontext.h>

namespace bough::rt {

struct Thread;

/// The CPU time that one sample stands for.
struct Weight {
  uint64_t userNanos = 0, kernelNanos = 0;
};

/// Sets the first room for samples aside. Needs `sharedState`.
void prepareSamples();
void restartSamplesAfterFork();

/// Needs all signals blocked. Time that finds no room here still shows, as
/// unattributed.
void recordSample(Thread &thread, const ucontext_t &state, Weight weight);

} // namespace bough::rt

#endif
