// --with locks: how long threads wait, and what each waits for right now, which
// is what explains a process that hangs.

#include "rt/Hooks.h"
#include "rt/Locks.h"
#include "rt/Symbols.h"

#include <algorithm>
#include <cerrno>
#include <sys/auxv.h>
#include <sys/resource.h>

namespace bough::rt {
namespace {

using abi::WaitKind;

/// Only a wait of at least this length is kept for the timeline. Shorter ones
/// would crowd the long ones out of the ring.
constexpr uint64_t ShortestPastWaitNanos = 200'000;

/// A reading of `Usage` takes two system calls, so it serves all the I/O calls
/// that begin within this time.
constexpr uint64_t UsageLifeNanos = 500'000;

/// A thread that can run is hardly ever kept from it for longer.
constexpr uint64_t LongestPreemptionNanos = 100'000'000;

using ClockReader = int(clockid_t, timespec *);

ClockReader *findClockReader() {
  const link_map *vdso =
      moduleAround(reinterpret_cast<void *>(getauxval(AT_SYSINFO_EHDR)));
  if (void *found = vdso ? SymbolTable(*vdso).find(FastClockSymbol) : nullptr)
    return reinterpret_cast<ClockReader *>(found);
  return [](clockid_t clock, timespec *time) -> int {
    return sys(SYS_clock_gettime, clock, time);
  };
}

/// Makes no system call. It goes around libc, whose clock a program may fake.
uint64_t wallNanos() {
  if (lacksTimeStamps) [[unlikely]]
    return 0;
  static constinit std::atomic<ClockReader *> known;
  ClockReader *reader = known.load(std::memory_order_relaxed);
  if (!reader) [[unlikely]] {
    const int error = errno; // `getauxval` sets it if there is no vDSO.
    known = reader = findClockReader();
    errno = error;
  }
  timespec time{};
  reader(CLOCK_REALTIME, &time);
  return toNanos(time);
}

uint64_t difference(uint64_t later, uint64_t earlier) {
  return std::max(later, earlier) - earlier;
}

/// Returns false if a seccomp filter keeps the switches from being known.
bool readUsage(Usage &usage) {
  rusage counts;
  const bool isKnown = sys(SYS_getrusage, RUSAGE_THREAD, &counts) == 0;
  usage.blocks = isKnown ? counts.ru_nvcsw : 0;
  usage.preemptions = isKnown ? counts.ru_nivcsw : 0;
  usage.cpuNanos = clockNanos(CLOCK_THREAD_CPUTIME_ID);
  usage.nanos = wallNanos();
  return isKnown;
}

/// For how long an I/O call was blocked: that is its time off the CPU, provided
/// that the thread gave the CPU up and was not merely preempted.
uint64_t blockedNanos(Usage &usage, const Wait &wait, uint64_t now) {
  const uint64_t elapsed = difference(now, wait.startNanos);
  if (elapsed < abi::ShortestBlockNanos)
    return 0;
  const Usage before = usage;
  if (readUsage(usage) && usage.blocks == before.blocks)
    return 0;
  // The reading may be older than this call. If the thread has both blocked and
  // been preempted since then, we cannot tell which of the two happened during
  // the call. We take it to have blocked only if this context has blocked
  // before, or if the call took too long for a preemption.
  if (usage.preemptions != before.preemptions &&
      before.nanos != wait.startNanos && !wait.record->count &&
      elapsed < LongestPreemptionNanos)
    return 0;
  const uint64_t nanos = std::min(
      elapsed, difference(difference(now, before.nanos),
                          difference(usage.cpuNanos, before.cpuNanos)));
  return nanos < abi::ShortestBlockNanos ? 0 : nanos;
}

} // namespace

Wait beginWait(WaitKind kind, const void *object) {
  Thread *thread = lockingThread();
  if (!thread)
    return {};
  LockUser &user = thread->lockUser;
  // One wait may be written in terms of another, or a handler may interrupt it.
  if (user.state->awaited.kind != WaitKind::None && kind >= WaitKind::Io)
    return {};
  const abi::LockUse use{reinterpret_cast<uint64_t>(object), currentSlot(),
                         kind};
  abi::WaitRecord *record = measureWaits(*thread, use.slot, kind, use.object);
  uint64_t now = wallNanos();
  if (kind == WaitKind::Io && now - user.usage.nanos > UsageLifeNanos) {
    readUsage(user.usage);
    now = user.usage.nanos;
  }
  user.state->awaited = use;
  if (record)
    record->startNanos = now;
  return {now, record};
}

void endWait(Wait wait) {
  Thread *thread = wait.startNanos ? lockingThread() : nullptr;
  // A wait from before a fork is in the parent's recording.
  if (!thread ||
      (hasFlags(abi::Forked) && wait.startNanos < recording->startNanos))
    return;
  LockUser &user = thread->lockUser;
  user.state->awaited.kind = WaitKind::None;
  if (!wait.record)
    return;
  const uint64_t kind = wait.record->header.subject[0], now = wallNanos();
  const bool isIo = kind == static_cast<uint64_t>(WaitKind::Io);
  const uint64_t nanos = isIo ? blockedNanos(user.usage, wait, now)
                              : difference(now, wait.startNanos);
  if (!isIo)
    user.usage.nanos = 0;
  // In this order, a reader may miss the wait but never counts it twice.
  wait.record->startNanos = 0;
  if ((isIo && !nanos) || hasFlags(abi::Paused))
    return;
  storeRelease(wait.record->nanos, wait.record->nanos + nanos);
  storeRelease(wait.record->count, wait.record->count + 1);
  if (nanos >= ShortestPastWaitNanos)
    user.state->past[user.state->pastCount++ % abi::LockStateRecord::MaxPast] =
        {wait.startNanos, nanos, kind};
}

} // namespace bough::rt
