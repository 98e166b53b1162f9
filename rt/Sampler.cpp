#include "rt/Sampler.h"

#include "rt/Block.h"
#include "rt/Catalog.h"
#include "rt/Measure.h"

#include <ucontext.h>

/// Returns from a handler. Unwinders know a signal frame by exactly these
/// instructions, provided that no unwind table covers the byte before them.
extern "C" void returnFromSignal() __asm__("__bough_return_from_signal");
__asm__(".pushsection .text\n"
        "nop\n"
        "__bough_return_from_signal:\n"
        "movq $15, %rax\n"
        "syscall\n"
        ".popsection\n");

namespace bough::rt {
namespace {

/// The first real-time signal, which glibc keeps for thread cancellation. It
/// lets no program block, wait for or handle this one, so masks, `sigwait`,
/// `signalfd` and daemons that reset every handler all leave it alone, even in
/// a static or uninstrumented host. glibc's own handler ignores a signal from a
/// timer.
constexpr int SampleSignal = 32;

/// CPU timers fire only at the kernel's tick; this asks for every one.
constexpr long IntervalNanos = 500'000;

constexpr size_t SamplesPerRecord = 4096;

using Handler = void (*)(int, siginfo_t *, void *);

/// `struct sigaction` as the kernel has it.
struct Action {
  Handler handler;
  unsigned long flags;
  void (*restorer)();
  uint64_t mask;
};

std::atomic<Handler> cancelHandler;

abi::Sample *nextSample, *endOfSamples;

abi::Sample *addSample() {
  const Locked locked;
  // Counts are worth more than samples, so the last room is left to them.
  if (nextSample >= endOfSamples && !hasFlags(abi::FileStuck))
    prepareSampling();
  return nextSample < endOfSamples ? nextSample++ : nullptr;
}

/// Time that finds no room here still shows, as unattributed.
[[gnu::noinline]] void takeSample(Thread &thread, const void *code) {
  const uint64_t elapsed = thread.account();
  if (current != &rootSlot && !isRecorded(current))
    return;
  const uint32_t slot = currentSlot();
  const Place place = placeOf(code);
  readEvents(thread, slot, place.module, place.address);
  if (hasFlags(abi::Paused))
    return;
  const uint64_t where = uint64_t{place.module} << 32 | slot | 1;
  auto *sample = thread.samples.find<abi::Sample>(where, place.address);
  if (!sample) {
    if (!(sample = addSample()))
      return;
    *sample = {.thread = offsetOf(thread.record),
               .slot = slot,
               .module = place.module,
               .address = place.address};
    thread.samples.insert(where, place.address, sample);
  }
  sample->cpuNanos += elapsed;
  storeRelease(sample->count, sample->count + 1);
}

/// Never runs inside a change to the tables. It blocks other signals only once
/// it has made sure of its stack, so that an overflow reaches the program's
/// handler.
void onSignal(int signal, siginfo_t *info, void *interrupted) {
  const auto &state = *static_cast<ucontext_t *>(interrupted);
  if (info->si_code == SI_TIMER && info->si_ptr == &cancelHandler) {
    const NoSignals quiet;
    if (self)
      takeSample(*self,
                 reinterpret_cast<void *>(state.uc_mcontext.gregs[REG_RIP]));
  } else if (const Handler handler = cancelHandler) {

    handler(signal, info, interrupted);
  }
}

void rememberForeign(const Action &action) {
  if (action.handler != onSignal && action.flags & SA_SIGINFO)
    cancelHandler = action.handler;
}

/// The first `pthread_cancel` installs glibc's handler over ours. Sampling then
/// rests until a thread starts or ends, which the cancelled one is about to do.
bool installHandler() {
  constexpr unsigned long HasRestorer = 0x04000000;
  Action old{};
  sys(SYS_rt_sigaction, SampleSignal, nullptr, &old, sizeof old.mask);
  if (old.handler == onSignal)
    return true;
  rememberForeign(old);
  const Action ours{onSignal, SA_SIGINFO | SA_RESTART | HasRestorer,
                    returnFromSignal, 0};
  if (sys(SYS_rt_sigaction, SampleSignal, &ours, &old, sizeof old.mask) != 0)
    return false;
  rememberForeign(old);
  return true;
}

} // namespace

void prepareSampling() {
  if (auto *record = append<abi::SamplesRecord>(
          SamplesPerRecord * sizeof(abi::Sample), [](auto &) {})) {
    // In this order, a child forked between the two stores sees no room.
    storeRelease(nextSample, reinterpret_cast<abi::Sample *>(record + 1));
    storeRelease(endOfSamples, nextSample + SamplesPerRecord);
  }
}

void startSampling(Thread &thread) {
  // A child of `vfork` shares this memory but not the timers.
  if (hasFlags(abi::SamplingOff) || sys(SYS_getpid) != recording->pid)
    return;
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SampleSignal;
  event.sigev_value.sival_ptr = &cancelHandler;
  event._sigev_un._tid = thread.tid;
  const itimerspec period{{0, IntervalNanos}, {0, 1}};
  if (!installHandler() ||
      sys(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &thread.timer) !=
          0 ||
      sys(SYS_timer_settime, thread.timer, 0, &period, nullptr) != 0)
    setFlags(abi::ThreadUnsampled);
}

void stopSampling(Thread &thread) {
  if (thread.timer == Thread::NoTimer)
    return;
  sys(SYS_timer_delete, thread.timer);
  thread.timer = Thread::NoTimer;
  installHandler();
}

} // namespace bough::rt
