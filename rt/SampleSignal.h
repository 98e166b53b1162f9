// The signal that samples arrive on: its handler, and the stack that it runs
// on.

#ifndef BOUGH_RT_SAMPLESIGNAL_H
#define BOUGH_RT_SAMPLESIGNAL_H

#include <cstddef>

namespace bough::rt {

/// The first real-time signal, which glibc keeps for thread cancellation. It
/// lets no program block, wait for or handle this one, so masks, `sigwait`,
/// `signalfd` and daemons that reset every handler all leave it alone, even in
/// a static or uninstrumented host. glibc's own handler ignores a signal from a
/// timer.
constexpr int SampleSignal = 32;

/// The size of the stack that each thread has for taking samples. The stack
/// that was interrupted then has to hold only the kernel's signal frame.
constexpr size_t SampleStackBytes = 12 << 10;

/// Installs the handler, or puts it back if another has taken its place. The
/// other still gets the signals that are no samples.
bool installHandler();

/// Adapts the handler to the calling thread's alternate signal stack. Returns
/// false if a sample would overflow that. Needs signals blocked.
bool fitToAlternateStack();

} // namespace bough::rt

#endif
