// --with locks: which locks each thread holds, and in what order it takes them.

#include "rt/Locks.h"

#include "rt/Hooks.h"
#include "rt/Settings.h"

#include <algorithm>

namespace bough::rt {
namespace {

using abi::WaitKind;

/// Limits the number of records of one kind, since a program with a lock in
/// each of its objects could make any number of them. The last quarter of the
/// quota is kept for contexts that have few records. A loop over many locks
/// then cannot crowd out the rest of the program.
template <abi::Overflowing Table>
class Quota {
public:
  /// Like `measure`, but null if the record is new and over the quota.
  template <typename T>
  T *measure(Thread &thread, uint32_t slot, uint64_t first, uint64_t second) {
    const MeasureKey key{T::Kind, slot, {first, second}};
    if (T *known = thread.measures.find<T>(key.first(), key.second()))
      return known;
    if (!admit(thread, slot))
      return nullptr;
    if (T::Kind == abi::LockOrderRecord::Kind)
      nameAddress(thread, first);
    nameAddress(thread, second);
    return rt::measure<T>(thread, slot, first, second);
  }

  /// Whether a context has taken more than a few records. Slots are hashed to
  /// counters, and those that collide merely reach this point sooner.
  bool hasMany(uint32_t slot) { return takenBy(slot) >= Few; }

  void restart() {
    if (taken.exchange(0))
      zeroBytes(takenBySlot, sizeof takenBySlot);
  }

private:
  static constexpr uint8_t Few = 32;

  uint8_t &takenBy(uint32_t slot) {
    return takenBySlot[slot * 0x9e3779b9 >> 16];
  }

  /// Threads that race here may exceed the quota by a record each.
  bool admit(Thread &thread, uint32_t slot) {
    const size_t limit = lockLimits().records;
    uint8_t &own = takenBy(slot);
    if (taken >= (own < Few ? limit : limit - limit / 4)) {
      noteOverflow(thread, Table, limit);
      return false;
    }
    ++taken;
    own += own < Few;
    return true;
  }

  std::atomic<size_t> taken = 0;
  uint8_t takenBySlot[1 << 16] = {};
};

constinit Quota<abi::Overflowing::LockOrders> orders;
constinit Quota<abi::Overflowing::AwaitedObjects> awaitedObjects;

void noteStripedOrder(Thread &thread, uint32_t slot, uint64_t held,
                      uint64_t wanted) {
  using Record = abi::StripedOrderRecord;
  const uint64_t offset = held % Record::StretchBytes;
  if (auto *order =
          orders.measure<Record>(thread, slot, held - offset, wanted)) {
    const uint64_t grain = offset / Record::GrainBytes;
    order->held[grain / 64] |= uint64_t{1} << grain % 64;
    ++order->count;
  }
}

[[gnu::noinline]] void noteOrders(Thread &thread, WaitKind kind,
                                  uint64_t wanted) {
  const std::span held(thread.lockUser.held, thread.lockUser.state->heldCount);
  for (const abi::LockUse &use : held)
    if (use.object == wanted) // It is recursive.
      return;
  const uint32_t slot = currentSlot();
  for (const abi::LockUse &use : held) {
    if (use.kind == WaitKind::ReadLock && kind == WaitKind::ReadLock)
      continue;
    const bool isGated = &use != &held[0] && held[0].kind != WaitKind::ReadLock;
    if (!isGated && orders.hasMany(slot) &&
        use.object % abi::StripedOrderRecord::GrainBytes == 0) {
      noteStripedOrder(thread, slot, use.object, wanted);
      continue;
    }
    auto *order =
        orders.measure<abi::LockOrderRecord>(thread, slot, use.object, wanted);
    if (!order)
      continue;
    const uint64_t gate = isGated ? held[0].object : 0;
    order->gate = order->count++ == 0 || order->gate == gate ? gate : 0;
  }
}

} // namespace

bool startLockUser(Thread &thread) {
  if (!hasFlags(abi::WithLocks))
    return false;
  const size_t mostHeld = lockLimits().held;
  const size_t appended =
      mostHeld > abi::LockStateRecord::MaxHeld ? mostHeld : 0;
  auto *state = measure<abi::LockStateRecord>(thread, 0, appended, 0,
                                              appended * sizeof(abi::LockUse));
  if (!state)
    return false;
  LockUser &user = thread.lockUser;
  user.held =
      appended ? reinterpret_cast<abi::LockUse *>(state + 1) : state->held;
  user.mostHeld = mostHeld;
  storeRelease(user.state, state);
  return true;
}

abi::WaitRecord *measureWaits(Thread &thread, uint32_t slot, WaitKind kind,
                              uint64_t object) {
  const auto subject = static_cast<uint64_t>(kind);
  auto *record = kind < WaitKind::Join
                     ? awaitedObjects.measure<abi::WaitRecord>(thread, slot,
                                                               subject, object)
                     : nullptr;
  return record ? record : measure<abi::WaitRecord>(thread, slot, subject);
}

void restartLocksAfterFork() {
  orders.restart();
  awaitedObjects.restart();
}

void requesting(WaitKind kind, const void *lock) {
  // Most locks are taken while no other is held.
  const abi::LockStateRecord *state = self ? self->lockUser.state : nullptr;
  if (state && state->heldCount && ownsRecording())
    noteOrders(*self, kind, reinterpret_cast<uint64_t>(lock));
}

void acquired(WaitKind kind, const void *lock) {
  Thread *thread = lockingThread();
  if (!thread)
    return;
  const LockUser &user = thread->lockUser;
  const uint32_t slot = currentSlot();
  const uint64_t count = user.state->heldCount;
  if (count >= user.mostHeld)
    return noteOverflow(*thread, abi::Overflowing::HeldLocks, user.mostHeld);
  user.held[count] = {reinterpret_cast<uint64_t>(lock), slot, kind};
  storeRelease(user.state->heldCount, count + 1);
}

void releasing(const void *lock) {
  if (!self || !self->lockUser.state || !ownsRecording())
    return;
  const LockUser &user = self->lockUser;
  const uint64_t count = user.state->heldCount;
  for (uint64_t index = count; index-- > 0;) {
    if (user.held[index].object != reinterpret_cast<uint64_t>(lock))
      continue;
    for (; index + 1 < count; ++index)
      user.held[index] = user.held[index + 1];
    return storeRelease(user.state->heldCount, index);
  }
}

} // namespace bough::rt
