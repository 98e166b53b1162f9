// A timer on a thread's CPU time that is not bound to the kernel's tick. It is
// an event of `perf_event_open` that sends the `SampleSignal`.
//
// It is silent whenever the thread is in the kernel. So it needs no privilege,
// and never interrupts a system call. It is held by a mapping rather than by a
// descriptor, so the program cannot close it, and a child does not inherit it.

#ifndef BOUGH_RT_FASTTIMER_H
#define BOUGH_RT_FASTTIMER_H

#include <csignal>
#include <cstdint>

namespace bough::rt {

class FastTimer {
public:
  /// Sends up to `signals` signals. Returns false if the system does not allow
  /// it.
  bool start(int tid, uint64_t periodNanos, uint64_t signals);
  void stop();
  /// Notes that the last signal has come, which takes no system call.
  void expire() { running = false; }
  bool isRunning() const { return running; }

  static bool hasSent(const siginfo_t &info) {
    return info.si_code == POLL_IN || hasSentLast(info);
  }
  /// Whether this is the last signal that `start` asked for. The number is
  /// limited because the signals pile up if the thread blocks them, and when
  /// the queue is full the kernel sends a fatal SIGIO instead.
  static bool hasSentLast(const siginfo_t &info) {
    return info.si_code == POLL_HUP;
  }

private:
  long mapping = 0;
  bool running = false;
};

} // namespace bough::rt

#endif
