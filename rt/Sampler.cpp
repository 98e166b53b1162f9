// Samples come from two timers.
//
// One fires at each tick of the kernel, usually 250 times a second. The kernel
// charges each tick to the thread's user time or its system time, so those
// clocks tell where the tick found it. A signal that comes due in the kernel
// arrives on the way back, at the system call or the instruction that faulted.
//
// The fast timer makes up the rest of the rate, but only outside the kernel.
// While it runs, each sample in user code stands for one period of the rate.
// What those leave of the thread's exact CPU time is the kernel's, and goes to
// the next tick that finds the thread there.
//
// In a virtual machine, its interrupts can take several percent of the time. So
// unless the user has set the rate, it serves only the start of each thread.

#include "rt/Sampler.h"

#include "abi/Samples.h"
#include "rt/Catalog.h"
#include "rt/Measure.h"
#include "rt/Process.h"
#include "rt/SampleSignal.h"
#include "rt/Samples.h"
#include "rt/Text.h"

#include <algorithm>
#include <sys/prctl.h>
#include <utility>

namespace bough::rt {
namespace {

constexpr uint64_t Second = 1'000'000'000;

/// A little over 1,000, so as not to keep step with the program's own timers.
constexpr uint32_t UsualRate = 1013;

/// The calling thread's clocks that count ticks: all of them, and those in user
/// code. Linux calls them CPUCLOCK_PROF and CPUCLOCK_VIRT.
constexpr clockid_t TickClock = -4, UserClock = -3;

/// A sample that comes this much too late was held up, and says nothing about
/// where the time before it went. That time stays unattributed.
constexpr uint64_t LateNanos = 50'000'000;

/// If this many ticks' worth of time is unspent and no tick has found the
/// thread in the kernel, then the excess was not the kernel's. A hypervisor
/// took it, or the fast timer was off, and it goes to the next sample in user
/// code.
constexpr uint64_t MostUnspentTicks = 6;

uint64_t tickNanos;
uint64_t periodNanos;     ///< Between samples of either timer.
uint64_t fastPeriodNanos; ///< 0 if the tick is enough.
bool keepsRate;

void addRate(const char *name, uint64_t rate) {
  static Text digits;
  digits.clear() << rate;
  addProperty(name, digits.data(), length(digits.data()));
}

void startFastTimer(Thread &thread) {
  constexpr uint64_t SignalsBetweenStarts = 16'384;
  if (!fastPeriodNanos)
    return;
  const uint64_t signals =
      keepsRate ? SignalsBetweenStarts
                : abi::FastMillis * Second / 1000 / fastPeriodNanos;
  // A filter that the runtime has not been shown may kill for
  // `perf_event_open`.
  const bool mayOpenEvents = keepsRate || sys(SYS_prctl, PR_GET_SECCOMP) == 0;
  if (!(mayOpenEvents &&
        thread.sampling.fastTimer.start(thread.tid, fastPeriodNanos, signals)))
    setFlags(abi::TicksOnly);
}

/// Whether the earlier threads that were summed in this record ran for less
/// than a tick on average. Starting the fast timer would cost such threads more
/// than their own work.
bool followsBriefThreads(const Thread &thread) {
  return thread.record->threads > 1 &&
         thread.record->cpuNanos / thread.record->threads < tickNanos;
}

/// The ticks since the last one that was sampled.
Weight readTicks(Sampling &sampling) {
  const uint64_t user = clockNanos(UserClock), all = clockNanos(TickClock);
  const uint64_t userNanos = user - std::exchange(sampling.userClock, user);
  const uint64_t nanos = all - std::exchange(sampling.tickClock, all);
  if (!nanos)
    return {.userNanos = 1};
  return {userNanos, nanos - std::min(userNanos, nanos)};
}

uint64_t excessOver(uint64_t value, uint64_t bound) {
  return value - std::min(value, bound);
}

/// Decides how much of the unspent time a sample stands for. `found` says in
/// what proportion the thread was in user code and in the kernel.
Weight weigh(const Sampling &sampling, Weight found) {
  const uint64_t unspent = sampling.unspentNanos;
  if (!sampling.fastTimer.isRunning()) {
    const uint64_t percent =
        100 * found.kernelNanos / (found.userNanos + found.kernelNanos);
    const uint64_t kernel = unspent * percent / 100;
    return {unspent - kernel, kernel};
  }
  Weight weight;
  if (found.userNanos)
    weight.userNanos = std::min(unspent, periodNanos);
  // One period stays, as the next sample in user code may follow at once.
  const uint64_t rest = excessOver(unspent - weight.userNanos, periodNanos);
  if (found.kernelNanos)
    weight.kernelNanos = rest;
  else
    weight.userNanos += excessOver(rest, MostUnspentTicks * tickNanos);
  return weight;
}

/// Uninstrumented code sets alternate stacks without notice, but the kernel
/// tells each handler of them.
void watchAlternateStack(Thread &thread, const stack_t &stack) {
  if (std::exchange(thread.sampling.alternateStackBytes, stack.ss_size) !=
          stack.ss_size &&
      !fitToAlternateStack()) {
    stopSampling(thread);
    setFlags(abi::ThreadUnsampled);
  }
}

} // namespace

void prepareSampling(uint32_t askedRate) {
  timespec tick{0, Second / 250};
  sys(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &tick);
  tickNanos = std::max(toNanos(tick), Second / 1000);
  const uint64_t tickRate = (Second + tickNanos / 2) / tickNanos;
  const uint64_t rate = askedRate ? askedRate : UsualRate;
  periodNanos = Second / rate;
  if (rate > tickRate + tickRate / 10)
    fastPeriodNanos = Second / (rate - tickRate);
  keepsRate = askedRate;

  addRate(abi::RateProperty, fastPeriodNanos ? rate : std::min(rate, tickRate));
  addRate(abi::TickRateProperty, tickRate);
  if (askedRate)
    addRate(abi::AskedRateProperty, askedRate);
  prepareSamples();
}

void startSampling(Thread &thread) {
  if (hasFlags(abi::SamplingOff | abi::SamplingForbidden) || !isOwnProcess())
    return;
  Sampling &sampling = thread.sampling;
  if (!sampling.stack)
    sampling.stack = static_cast<char *>(allocate(SampleStackBytes));
  sampling.unspentNanos = sampling.alternateStackBytes = 0;
  readTicks(sampling);

  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SampleSignal;
  event.sigev_value.sival_ptr = &tickNanos;
  event._sigev_un._tid = thread.tid;
  // An interval that is shorter than a tick asks for each of them.
  const uint64_t nanos = periodNanos > tickNanos ? periodNanos : tickNanos / 2;
  const itimerspec interval{
      {static_cast<long>(nanos / Second), static_cast<long>(nanos % Second)},
      {0, 1}};
  if (!sampling.stack || !installHandler() || !fitToAlternateStack() ||
      sys(SYS_timer_create, TickClock, &event, &sampling.timer) != 0 ||
      sys(SYS_timer_settime, sampling.timer, 0, &interval, nullptr) != 0)
    setFlags(abi::ThreadUnsampled);
  else if (!followsBriefThreads(thread))
    startFastTimer(thread);
}

void stopSampling(Thread &thread) {
  Sampling &sampling = thread.sampling;
  if (sampling.timer == Sampling::NoTimer)
    return;
  sampling.fastTimer.stop();
  sys(SYS_timer_delete, sampling.timer);
  sampling.timer = Sampling::NoTimer;
  installHandler();
}

void dropWaitingSamples() {
  const uint64_t samples = signalBit(SampleSignal);
  if (!self || !(maskSignals(SIG_BLOCK, 0) & samples) || !isOwnProcess())
    return;
  self->sampling.fastTimer.stop();
  const timespec atOnce{};
  while (sys(SYS_rt_sigtimedwait, &samples, nullptr, &atOnce, sizeof samples) >
         0) {
  }
}

bool isSample(const siginfo_t &info) {
  return info.si_code == SI_TIMER ? info.si_ptr == &tickNanos
                                  : FastTimer::hasSent(info);
}

void takeSample(const siginfo_t &info, const ucontext_t &state) {
  Thread &thread = *self;
  Sampling &sampling = thread.sampling;
  if (sampling.timer == Sampling::NoTimer || isSealed() || NoSignals::areHeld())
    return;
  const bool isTick = info.si_code == SI_TIMER;
  const uint64_t elapsed = thread.account();
  const Weight found = isTick ? readTicks(sampling) : Weight{.userNanos = 1};
  if ((isTick ? found.userNanos : elapsed) < periodNanos + LateNanos)
    sampling.unspentNanos += elapsed;
  const Weight weight = weigh(sampling, found);
  sampling.unspentNanos -= weight.userNanos + weight.kernelNanos;

  if (current == &rootSlot || currentSlot()) {
    if (isTick && hasFlags(abi::WithCounters)) {
      const Place place = placeOf(
          reinterpret_cast<void *>(registerIn(state, InstructionPointer)));
      readEvents(thread, currentSlot(), place.module, place.address);
    }
    if (!hasFlags(abi::Paused) && weight.userNanos + weight.kernelNanos)
      recordSample(thread, state, weight);
  }
  if (FastTimer::hasSentLast(info)) {
    sampling.fastTimer.expire();
    if (keepsRate)
      startFastTimer(thread);
  }
  watchAlternateStack(thread, state.uc_stack);
}

} // namespace bough::rt
