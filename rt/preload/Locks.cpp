// Stands in front of the functions that a thread can wait in, for --with locks.
// It is a library of its own, so that a run without it pays nothing.
//
// All of them take and return words, so one signature passes any of them
// through.

#include "rt/Hooks.h"
#include "rt/preload/Next.h"

namespace bough::rt {
namespace {

using abi::WaitKind;
using Function = long(void *, void *, void *, void *, void *, void *);

struct Call {
  Function *function;
  void *arguments[6];

  long operator()() const {
    const auto &[a, b, c, d, e, f] = arguments;
    return function(a, b, c, d, e, f);
  }
};

/// Ends the wait also when a cancellation unwinds it.
class Waiting {
public:
  Waiting(WaitKind kind, const void *object) : wait(beginWait(kind, object)) {}
  ~Waiting() { endWait(wait); }

private:
  Wait wait;
};

long waitIn(const Call &call, WaitKind kind) {
  const Waiting waiting(kind,
                        kind <= WaitKind::Join ? call.arguments[0] : nullptr);
  return call();
}

long noteIfTaken(long result, const Call &call, WaitKind kind) {
  if (const int error = static_cast<int>(result);
      error == 0 || error == EOWNERDEAD)
    acquired(kind, call.arguments[0]);
  return result;
}

/// Only a lock that is taken already makes a wait.
long lock(const Call &call, WaitKind kind, Function *attempt, bool canHang) {
  if (canHang)
    requesting(kind, call.arguments[0]);
  const long result = Call{attempt, {call.arguments[0]}}();
  return noteIfTaken(static_cast<int>(result) == EBUSY ? waitIn(call, kind)
                                                       : result,
                     call, kind);
}

long unlock(const Call &call) {
  releasing(call.arguments[0]);
  return call();
}

long awaitCondition(const Call &call) {
  releasing(call.arguments[1]);
  const long result = waitIn(call, WaitKind::Condition);
  acquired(WaitKind::Mutex, call.arguments[1]);
  return result;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define WRAP(symbol, body)                                                     \
  Function wrap_##symbol BOUGH_INTERPOSES(symbol);                             \
  long wrap_##symbol(void *a, void *b, void *c, void *d, void *e, void *f) {   \
    const Call call{BOUGH_NEXT(symbol, Function), {a, b, c, d, e, f}};         \
    return beginWait ? body : call();                                          \
  }
#define LOCKS(plain, attempt, timed, clocked, kind)                            \
  WRAP(plain, lock(call, kind, BOUGH_NEXT(attempt, Function), true))           \
  WRAP(timed, lock(call, kind, BOUGH_NEXT(attempt, Function), false))          \
  WRAP(clocked, lock(call, kind, BOUGH_NEXT(attempt, Function), false))        \
  WRAP(attempt, noteIfTaken(call(), call, kind))
#define WAITS(symbol, kind) WRAP(symbol, waitIn(call, WaitKind::kind))

// clang-format off
LOCKS(pthread_mutex_lock, pthread_mutex_trylock, pthread_mutex_timedlock,
      pthread_mutex_clocklock, WaitKind::Mutex)
LOCKS(pthread_rwlock_rdlock, pthread_rwlock_tryrdlock, pthread_rwlock_timedrdlock,
      pthread_rwlock_clockrdlock, WaitKind::ReadLock)
LOCKS(pthread_rwlock_wrlock, pthread_rwlock_trywrlock, pthread_rwlock_timedwrlock,
      pthread_rwlock_clockwrlock, WaitKind::WriteLock)
WRAP(pthread_mutex_unlock, unlock(call))
WRAP(pthread_rwlock_unlock, unlock(call))
WRAP(pthread_cond_wait, awaitCondition(call))
WRAP(pthread_cond_timedwait, awaitCondition(call))
WRAP(pthread_cond_clockwait, awaitCondition(call))
WAITS(pthread_barrier_wait, Barrier)
WAITS(sem_wait, Semaphore) WAITS(sem_timedwait, Semaphore) WAITS(sem_clockwait, Semaphore)
WAITS(pthread_join, Join)

WAITS(sleep, Sleep) WAITS(usleep, Sleep) WAITS(nanosleep, Sleep)
WAITS(clock_nanosleep, Sleep) WAITS(pause, Sleep) WAITS(sigsuspend, Sleep)
WAITS(sigwait, Sleep) WAITS(sigwaitinfo, Sleep) WAITS(sigtimedwait, Sleep)

WAITS(read, Io) WAITS(readv, Io) WAITS(pread, Io) WAITS(pread64, Io) WAITS(__read_chk, Io)
WAITS(write, Io) WAITS(writev, Io) WAITS(pwrite, Io) WAITS(pwrite64, Io)
WAITS(recv, Io) WAITS(recvfrom, Io) WAITS(recvmsg, Io) WAITS(accept, Io) WAITS(accept4, Io)
WAITS(send, Io) WAITS(sendto, Io) WAITS(sendmsg, Io) WAITS(connect, Io)
WAITS(poll, Io) WAITS(ppoll, Io) WAITS(select, Io) WAITS(pselect, Io)
WAITS(epoll_wait, Io) WAITS(epoll_pwait, Io) WAITS(fsync, Io) WAITS(fdatasync, Io)
WAITS(wait, Io) WAITS(waitpid, Io) WAITS(wait4, Io) WAITS(waitid, Io)
// Streams make their system calls inside libc, where nothing can stand in front.
WAITS(fread, Io) WAITS(fgets, Io) WAITS(getline, Io) WAITS(__getdelim, Io) WAITS(fflush, Io)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

} // namespace bough::rt
