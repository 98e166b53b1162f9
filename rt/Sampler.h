// Measures CPU time: a timer on each thread's CPU clock records the context ID
// and the program counter. There is no unwinding and no helper thread.

#ifndef BOUGH_RT_SAMPLER_H
#define BOUGH_RT_SAMPLER_H

#include <csignal>

namespace bough::rt {

struct Thread;

/// The sampler's part of a `Thread`.
struct Sampling {
  static constexpr int NoTimer = -1;

  int timer = NoTimer;
  char *stack = nullptr; ///< Has `SampleStackBytes`.
};

/// Sets the first room for samples aside. Needs `sharedState`.
void prepareSampling();

/// Is called on the thread itself, with signals blocked.
void startSampling(Thread &thread);
void stopSampling(Thread &thread);

/// Whether a `SampleSignal` is one that the sampler has asked for.
bool isSample(const siginfo_t &info);

/// Records where the signal found the calling thread.
void takeSample(const siginfo_t &info, const ucontext_t &state);

} // namespace bough::rt

#endif
