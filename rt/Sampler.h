// Measures CPU time: a timer on each thread's CPU clock records the context ID
// and the program counter. There is no unwinding and no helper thread.

#ifndef BOUGH_RT_SAMPLER_H
#define BOUGH_RT_SAMPLER_H

namespace bough::rt {

struct Thread;

/// Sets the first room for samples aside. Needs `sharedState`.
void prepareSampling();

/// Is called on the thread itself, with signals blocked.
void startSampling(Thread &thread);
void stopSampling(Thread &thread);

} // namespace bough::rt

#endif
