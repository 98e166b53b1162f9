// Stands in front of the functions in which threads wait for each other, for
// --with locks. It is a library of its own, so that a run without it pays
// nothing.

#include "rt/preload/Waiting.h"

#include <cerrno>
#include <threads.h>

namespace bough::rt {
namespace {

using abi::WaitKind;

/// C11's functions have results of their own, though success is 0 in both.
enum Busy : uint8_t { Posix = EBUSY, C11 = thrd_busy };

long noteIfTaken(long result, const Call &call, WaitKind kind) {
  if (const int error = static_cast<int>(result);
      error == 0 || error == EOWNERDEAD)
    acquired(kind, call.arguments[0]);
  return result;
}

/// Takes a lock. It first tries `attempt`, the variant that does not block, and
/// measures a wait only if that finds the lock busy. `canHang` is false for a
/// call with a timeout, which cannot deadlock and so has no lock order.
[[gnu::always_inline]] inline long lock(const Call &call, WaitKind kind,
                                        Function *attempt, Busy busy,
                                        bool canHang) {
  if (canHang)
    requesting(kind, call.arguments[0]);
  const int result = reinterpret_cast<int (*)(void *)>(
      reinterpret_cast<void *>(attempt))(call.arguments[0]);
  return noteIfTaken(result == busy ? waitIn(call, kind) : result, call, kind);
}

/// The bookkeeping comes second, so that other threads need not wait for it.
long unlock(const Call &call) {
  const long result = call();
  releasing(call.arguments[0]);
  return result;
}

long awaitCondition(const Call &call) {
  releasing(call.arguments[1]);
  return waitIn(call, WaitKind::Condition, call.arguments[1]);
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define LOCKS(plain, attempt, kind, busy)                                      \
  BOUGH_MEASURE(plain, lock(call, WaitKind::kind,                              \
                            BOUGH_NEXT(attempt, Function), busy, true))        \
  BOUGH_MEASURE(attempt, noteIfTaken(call(), call, WaitKind::kind))
#define TIMED(symbol, attempt, kind, busy)                                     \
  BOUGH_MEASURE(symbol, lock(call, WaitKind::kind,                             \
                             BOUGH_NEXT(attempt, Function), busy, false))
#define WAITS BOUGH_WAITS

// clang-format off
LOCKS(pthread_mutex_lock, pthread_mutex_trylock, Mutex, Posix)
TIMED(pthread_mutex_timedlock, pthread_mutex_trylock, Mutex, Posix)
TIMED(pthread_mutex_clocklock, pthread_mutex_trylock, Mutex, Posix)
BOUGH_MEASURE(pthread_mutex_unlock, unlock(call))

LOCKS(mtx_lock, mtx_trylock, Mutex, C11)
TIMED(mtx_timedlock, mtx_trylock, Mutex, C11)
BOUGH_MEASURE(mtx_unlock, unlock(call))

LOCKS(pthread_rwlock_rdlock, pthread_rwlock_tryrdlock, ReadLock, Posix)
TIMED(pthread_rwlock_timedrdlock, pthread_rwlock_tryrdlock, ReadLock, Posix)
TIMED(pthread_rwlock_clockrdlock, pthread_rwlock_tryrdlock, ReadLock, Posix)
LOCKS(pthread_rwlock_wrlock, pthread_rwlock_trywrlock, WriteLock, Posix)
TIMED(pthread_rwlock_timedwrlock, pthread_rwlock_trywrlock, WriteLock, Posix)
TIMED(pthread_rwlock_clockwrlock, pthread_rwlock_trywrlock, WriteLock, Posix)
BOUGH_MEASURE(pthread_rwlock_unlock, unlock(call))

BOUGH_MEASURE(pthread_cond_wait, awaitCondition(call))
BOUGH_MEASURE(pthread_cond_timedwait, awaitCondition(call))
BOUGH_MEASURE(pthread_cond_clockwait, awaitCondition(call))
BOUGH_MEASURE(cnd_wait, awaitCondition(call))
BOUGH_MEASURE(cnd_timedwait, awaitCondition(call))

WAITS(pthread_barrier_wait, Barrier)
WAITS(sem_wait, Semaphore) WAITS(sem_timedwait, Semaphore) WAITS(sem_clockwait, Semaphore)
WAITS(pthread_join, Join) WAITS(pthread_timedjoin_np, Join) WAITS(pthread_clockjoin_np, Join)
WAITS(thrd_join, Join)

WAITS(sleep, Sleep) WAITS(usleep, Sleep) WAITS(nanosleep, Sleep)
WAITS(clock_nanosleep, Sleep) WAITS(thrd_sleep, Sleep)
WAITS(pause, Sleep) WAITS(sigsuspend, Sleep) WAITS(sigpause, Sleep) WAITS(__xpg_sigpause, Sleep)
WAITS(sigwait, Sleep) WAITS(sigwaitinfo, Sleep) WAITS(sigtimedwait, Sleep)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

} // namespace bough::rt
