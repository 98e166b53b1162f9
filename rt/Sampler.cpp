#include "rt/Sampler.h"

#include "rt/Block.h"
#include "rt/Catalog.h"
#include "rt/Measure.h"
#include "rt/SampleSignal.h"

#include <ucontext.h>

namespace bough::rt {
namespace {

/// CPU timers fire only at the kernel's tick; this asks for every one.
constexpr long IntervalNanos = 500'000;

constexpr size_t SamplesPerRecord = 4096;

abi::Sample *nextSample, *endOfSamples;

abi::Sample *addSample() {
  const Locked locked;
  // Counts are worth more than samples, so the last room is left to them.
  if (nextSample >= endOfSamples && !hasFlags(abi::FileStuck))
    prepareSampling();
  return nextSample < endOfSamples ? nextSample++ : nullptr;
}

/// Time that finds no room here still shows, as unattributed.
void recordSample(Thread &thread, const void *code) {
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

} // namespace

bool isSample(const siginfo_t &info) {
  return info.si_code == SI_TIMER && info.si_ptr == &nextSample;
}

void takeSample(const siginfo_t &, const ucontext_t &state) {
  recordSample(*self,
               reinterpret_cast<void *>(state.uc_mcontext.gregs[REG_RIP]));
}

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
  event.sigev_value.sival_ptr = &nextSample;
  event._sigev_un._tid = thread.tid;
  const itimerspec period{{0, IntervalNanos}, {0, 1}};
  Sampling &sampling = thread.sampling;
  if (!sampling.stack)
    sampling.stack = static_cast<char *>(allocate(SampleStackBytes));
  if (!sampling.stack || !installHandler() || !fitToAlternateStack() ||
      sys(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event,
          &thread.sampling.timer) != 0 ||
      sys(SYS_timer_settime, thread.sampling.timer, 0, &period, nullptr) != 0)
    setFlags(abi::ThreadUnsampled);
}

void stopSampling(Thread &thread) {
  if (thread.sampling.timer == Sampling::NoTimer)
    return;
  sys(SYS_timer_delete, thread.sampling.timer);
  thread.sampling.timer = Sampling::NoTimer;
  installHandler();
}

} // namespace bough::rt
