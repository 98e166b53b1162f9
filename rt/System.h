// The runtime's view of the system. It goes around libc, because a program may
// replace any libc function with an instrumented one, a sanitizer may intercept
// it, it may be a cancellation point, and `errno` must not change.
//
// Comments throughout the runtime name two preconditions. "Needs signals
// blocked" means that the caller holds a `NoSignals`, or is the handler of
// samples. "Needs `sharedState`" means that it also holds a `Locked`.

#ifndef BOUGH_RT_SYSTEM_H
#define BOUGH_RT_SYSTEM_H

#include "rt/machine/Machine.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <utility>

/// Gives a function that programs call its name in the ABI.
#define BOUGH_EXPORT(symbol)                                                   \
  __asm__(symbol) __attribute__((visibility("default")))

namespace bough::rt {

constexpr size_t alignUp(size_t value, size_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

/// Tells whether a system call is allowed. It is null until the program has a
/// seccomp filter; see rt/Seccomp.cpp.
inline bool (*vetSystemCall)(long number, const long *arguments);

/// Whether the process is in seccomp's strict mode, where reading the time
/// stamp counter faults.
inline bool lacksTimeStamps;

/// Whether the program's seccomp filters allow a system call.
template <typename... Arguments>
bool permits(long number, Arguments... arguments) {
  const long words[6] = {(long)arguments...};
  return !vetSystemCall || vetSystemCall(number, words);
}

template <typename... Arguments>
long sysUnvetted(long number, Arguments... arguments) {
  return systemCall(number, {(long)arguments...});
}

/// Makes a system call; a failure is the negated error number.
template <typename... Arguments>
long sys(long number, Arguments... arguments) {
  if (vetSystemCall && !permits(number, arguments...)) [[unlikely]]
    return -EPERM;
  return sysUnvetted(number, arguments...);
}

inline uint64_t toNanos(timespec time) {
  return time.tv_sec * uint64_t{1'000'000'000} + time.tv_nsec;
}

/// Returns 0 if the clock may not be read.
inline uint64_t clockNanos(clockid_t clock) {
  timespec time{};
  sys(SYS_clock_gettime, clock, &time);
  return toNanos(time);
}

template <typename T>
T loadAcquire(const T &word) {
  return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
}

template <typename T>
void storeRelease(T &word, T value) {
  __atomic_store(&word, &value, __ATOMIC_RELEASE);
}

/// Changes the thread's signal mask and returns the old one.
inline uint64_t maskSignals(int how, uint64_t mask) {
  uint64_t old = 0;
  sys(SYS_rt_sigprocmask, how, &mask, &old, sizeof mask);
  return old;
}

constexpr uint64_t signalBit(int signal) { return uint64_t{1} << (signal - 1); }

/// Holds off all signals, cancellation included, so that no handler finds the
/// runtime's tables half changed or jumps out of a change.
class NoSignals {
public:
  NoSignals() {
    if (!outermost)
      return;
    touchStack();
    const uint64_t all = ~uint64_t{0};
    masked = sys(SYS_rt_sigprocmask, SIG_BLOCK, &all, &saved, sizeof all) == 0;
    held = true;
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  ~NoSignals() {
    if (!outermost)
      return;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    held = false;
    // Do not vet this call. A filter that was announced while signals were
    // blocked is not yet in force, and must not keep us from unblocking them.
    if (masked)
      sysUnvetted(SYS_rt_sigprocmask, SIG_SETMASK, &saved, nullptr,
                  sizeof saved);
  }
  NoSignals(const NoSignals &) = delete;
  void operator=(const NoSignals &) = delete;

  /// Whether this thread is inside a `NoSignals`. A signal handler can find
  /// this true only if a seccomp filter has forbidden blocking signals. It then
  /// has to keep out of the runtime.
  static bool areHeld() { return held; }

private:
  /// If the runtime would overflow the stack, it does so here, where the
  /// program's own SIGSEGV handler can still run.
  [[gnu::noinline]] static void touchStack() {
    char room[2048];
    touch(room[0]);
  }

  static inline thread_local constinit bool held = false;

  const bool outermost = !held;
  bool masked = false;
  uint64_t saved = 0;
};

/// A lock that is only ever taken with signals blocked, so that no handler can
/// wait for its own thread. A forked child resets it, since the thread that
/// held it may not exist there.
class Mutex {
public:
  void lock() {
    int expected = Free;
    if (!state.compare_exchange_strong(expected, Held))
      while (state.exchange(Awaited) != Free)
        sys(SYS_futex, &state, FUTEX_WAIT_PRIVATE, Awaited, nullptr);
  }
  void unlock() {
    if (state.exchange(Free) == Awaited)
      sys(SYS_futex, &state, FUTEX_WAKE_PRIVATE, 1);
  }
  void reset() { state = Free; }

private:
  enum { Free, Held, Awaited };
  std::atomic<int> state = Free;
};

/// Guards all that threads share. No one calls the program or waits for it
/// while holding this, so it cannot be part of a deadlock.
extern Mutex sharedState;

class Locked {
public:
  explicit Locked(Mutex &mutex = sharedState) : mutex(mutex) { mutex.lock(); }
  ~Locked() { mutex.unlock(); }
  Locked(const Locked &) = delete;
  void operator=(const Locked &) = delete;

private:
  Mutex &mutex;
};

} // namespace bough::rt

#endif
