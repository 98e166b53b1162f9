// What instrumented code tells the sampler.

#ifndef BOUGH_ABI_SIGNALS_H
#define BOUGH_ABI_SIGNALS_H

/// `void()`: the thread may have set a signal handler or an alternate stack.
#define BOUGH_SIGNALS_CHANGED "__bough_signals_changed"

#endif
