// --with locks: how long threads wait, in what order they take locks, and what
// each holds and waits for right now, which is what explains a process that
// hangs.

#include "rt/Catalog.h"
#include "rt/Hooks.h"
#include "rt/Measure.h"

#include <algorithm>

namespace bough::rt {
namespace {

using abi::WaitKind;

/// Shorter ones would crowd the long ones out of the timeline.
constexpr uint64_t ShortestPastWaitNanos = 200'000;
/// A call that was off the CPU for less did not block.
constexpr uint64_t ShortestBlockNanos = 20'000;
/// A program with a lock in each of its objects has no end of pairs.
constexpr unsigned MostLockRecords = 1 << 16;

std::atomic<unsigned> lockRecords;

abi::LockStateRecord *stateOf(Thread *thread) {
  if (!thread || !hasFlags(abi::WithLocks))
    return nullptr;
  return measure<abi::LockStateRecord>(*thread, 0);
}

void nameVariable(Thread &thread, uint64_t object) {
  if (!object)
    return;
  const NoSignals quiet;
  const Place place = placeOf(reinterpret_cast<const void *>(object));
  if (place.module && place.address <= UINT32_MAX)
    measure<abi::VariableRecord>(thread, 0, object,
                                 uint64_t{place.module}
                                         << abi::VariableRecord::ModuleShift |
                                     place.address);
}

/// Like `measure`, but adds only so many records.
template <typename T>
T *measureLocks(Thread &thread, uint32_t slot, uint64_t first,
                uint64_t second) {
  const MeasureKey key{T::Kind, slot, {first, second}};
  if (T *known = thread.measures.find<T>(key.first(), key.second()))
    return known;
  if (lockRecords >= MostLockRecords) {
    setFlags(abi::MeasuresLost);
    return nullptr;
  }
  ++lockRecords;
  if (T::Kind == abi::LockOrderRecord::Kind)
    nameVariable(thread, first);
  nameVariable(thread, second);
  return measure<T>(thread, slot, first, second);
}

std::span<abi::LockUse> heldBy(abi::LockStateRecord &state) {
  return {state.held, state.heldCount};
}

} // namespace

void requesting(WaitKind kind, const void *lock) {
  abi::LockStateRecord *state = stateOf(measuredThread());
  if (!state)
    return;
  const auto wanted = reinterpret_cast<uint64_t>(lock);
  const std::span<abi::LockUse> held = heldBy(*state);
  if (std::ranges::count(held, wanted,
                         &abi::LockUse::object)) // It is recursive.
    return;
  for (const abi::LockUse &use : held) {
    if (use.kind == WaitKind::ReadLock && kind == WaitKind::ReadLock)
      continue;
    auto *order = measureLocks<abi::LockOrderRecord>(*self, currentSlot(),
                                                     use.object, wanted);
    if (!order)
      continue;
    const bool isGated = &use != &held[0] && held[0].kind != WaitKind::ReadLock;
    const uint64_t gate = isGated ? held[0].object : 0;
    order->gate = order->count++ == 0 || order->gate == gate ? gate : 0;
  }
}

void acquired(WaitKind kind, const void *lock) {
  abi::LockStateRecord *state = stateOf(measuredThread());
  if (!state)
    return;
  if (state->heldCount == abi::LockStateRecord::MaxHeld)
    return setFlags(abi::MeasuresLost);
  state->held[state->heldCount] = {reinterpret_cast<uint64_t>(lock),
                                   currentSlot(), kind};
  storeRelease(state->heldCount, state->heldCount + 1);
}

void releasing(const void *lock) {
  abi::LockStateRecord *state = stateOf(measuredThread());
  for (uint64_t index = state ? state->heldCount : 0; index-- > 0;) {
    if (state->held[index].object != reinterpret_cast<uint64_t>(lock))
      continue;
    for (; index + 1 < state->heldCount; ++index)
      copyBytes(&state->held[index], &state->held[index + 1],
                sizeof(abi::LockUse));
    storeRelease(state->heldCount, index);
    return;
  }
}

Wait beginWait(WaitKind kind, const void *object) {
  abi::LockStateRecord *state = stateOf(measuredThread());
  // One wait may be written in terms of another, or a handler may interrupt it.
  if (!state || (state->awaited.kind != WaitKind::None && kind >= WaitKind::Io))
    return {};
  const auto address = reinterpret_cast<uint64_t>(object);
  state->awaited = {address, currentSlot(), kind};
  // The lock needs its name now, as this wait may never end.
  if (kind < WaitKind::Join)
    measureLocks<abi::WaitRecord>(*self, currentSlot(),
                                  static_cast<uint64_t>(kind), address);
  return {clockNanos(CLOCK_REALTIME),
          kind == WaitKind::Io ? clockNanos(CLOCK_THREAD_CPUTIME_ID) : 0};
}

void endWait(Wait wait) {
  abi::LockStateRecord *state =
      wait.startNanos ? stateOf(measuredThread()) : nullptr;
  if (!state)
    return;
  const abi::LockUse use = state->awaited;
  state->awaited.kind = WaitKind::None;
  const uint64_t busy =
      use.kind == WaitKind::Io
          ? clockNanos(CLOCK_THREAD_CPUTIME_ID) - wait.cpuNanos
          : 0;
  const uint64_t nanos =
      std::max(clockNanos(CLOCK_REALTIME), wait.startNanos + busy) -
      wait.startNanos - busy;
  if (use.kind == WaitKind::None || hasFlags(abi::Paused) ||
      (use.kind == WaitKind::Io && nanos < ShortestBlockNanos))
    return;

  const auto kind = static_cast<uint64_t>(use.kind);
  auto *record =
      use.kind < WaitKind::Join
          ? measureLocks<abi::WaitRecord>(*self, use.slot, kind, use.object)
          : nullptr;
  if (record || (record = measure<abi::WaitRecord>(*self, use.slot, kind))) {
    ++record->count;
    record->nanos += nanos;
  }
  if (nanos >= ShortestPastWaitNanos)
    state->past[state->pastCount++ % abi::LockStateRecord::MaxPast] = {
        wait.startNanos, nanos, kind};
}

} // namespace bough::rt
