// Measures a call of libc as a wait, for --with locks.

#ifndef BOUGH_RT_PRELOAD_WAITING_H
#define BOUGH_RT_PRELOAD_WAITING_H

#include "rt/Hooks.h"
#include "rt/preload/Next.h"

/// Stands in front of `symbol`, and returns `body` if the program has a
/// runtime.
#define BOUGH_MEASURE(symbol, body)                                            \
  BOUGH_WRAP(symbol, return beginWait ? body : call())

/// Each call of `symbol` is a wait of a kind.
#define BOUGH_WAITS(symbol, kind)                                              \
  BOUGH_MEASURE(symbol, waitIn(call, abi::WaitKind::kind))

namespace bough::rt {

/// Makes a call and measures it as a wait, however it ends: by returning, by a
/// cancellation, or by a signal handler that jumps or throws. What is waited
/// for is the first argument, for the kinds that have an object. `mutex`, if
/// there is one, is held again when the wait ends.
long waitIn(Call call, abi::WaitKind kind, const void *mutex = nullptr);

} // namespace bough::rt

#endif
