// The parts of `--with locks` that are needed both for the locks that a thread
// holds, in rt/Locks.cpp, and for its waits, in rt/Waits.cpp.

#ifndef BOUGH_RT_LOCKS_H
#define BOUGH_RT_LOCKS_H

#include "rt/Measure.h"

namespace bough::rt {

/// Gives a thread its `LockUser::state`; false if locks are not measured.
bool startLockUser(Thread &thread);

/// The calling thread, if its locks and waits are measured.
inline Thread *lockingThread() {
  Thread *thread = measuredThread();
  return thread && (thread->lockUser.state || startLockUser(*thread)) ? thread
                                                                      : nullptr;
}

/// The record of the waits for an object in a context. When there are too many
/// objects, that of all nameless ones takes its place.
abi::WaitRecord *measureWaits(Thread &thread, uint32_t slot, abi::WaitKind kind,
                              uint64_t object);

/// In a forked child: starts the tables from empty.
void restartLocksAfterFork();

} // namespace bough::rt

#endif
