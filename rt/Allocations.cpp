// --with memory: counts allocations, and follows each block until it is freed.

#include "rt/Hooks.h"
#include "rt/LiveBlocks.h"
#include "rt/Measure.h"
#include "rt/Process.h"

#include <utility>

namespace bough::rt {
namespace {

using abi::AllocationRecord;

/// A thread adds its changes to the shared size of the heap only once they
/// exceed the peak divided by this, or would make a new peak. Otherwise all
/// threads would write to one word at every call. In return, the peak may be
/// off by that much for each thread.
constexpr uint64_t PeakTolerance = 1024;

abi::HeapRecord *heap;

uint64_t addTo(uint64_t &word, uint64_t amount) {
  return __atomic_add_fetch(&word, amount, __ATOMIC_RELAXED);
}

/// Has to be called before each change to what a record holds. If the heap has
/// reached a new peak since the last change, this saves what the record held at
/// that peak. Threads that race here may shift the moment of the peak by a
/// block each.
void notePeak(AllocationRecord &record) {
  if (const uint64_t epoch = loadAcquire(heap->epoch); record.epoch != epoch) {
    record.epoch = epoch;
    record.peakBytes = record.heldBytes();
  }
}

/// `thread` is the calling one, or null if that has run nothing measured.
void changeHeld(const Thread *thread, AllocationRecord &record, int64_t blocks,
                int64_t bytes) {
  notePeak(record);
  if (thread && record.header.thread == thread->heapUse.recordOffset) {
    record.liveBlocks += blocks;
    record.liveBytes += bytes;
  } else {
    addTo(record.othersBlocks, blocks);
    addTo(record.othersBytes, bytes);
  }
}

void shareChange(int64_t bytes) {
  // The peak only grows, so it serves as its own epoch.
  if (const auto live = static_cast<int64_t>(addTo(heap->liveBytes, bytes));
      live > static_cast<int64_t>(heap->peakBytes))
    storeRelease<uint64_t>(heap->epoch, heap->peakBytes = live);
}

[[gnu::always_inline]] inline void changeLive(Thread *thread,
                                              AllocationRecord &record,
                                              int64_t blocks, int64_t bytes) {
  changeHeld(thread, record, blocks, bytes);
  if (!thread)
    return shareChange(bytes);
  const int64_t unshared = thread->heapUse.unsharedBytes += bytes;
  const auto peak = static_cast<int64_t>(heap->peakBytes);
  const auto tolerated = static_cast<int64_t>(heap->peakBytes / PeakTolerance);
  if (unshared > tolerated || unshared < -tolerated ||
      static_cast<int64_t>(heap->liveBytes) + unshared > peak)
    shareChange(std::exchange(thread->heapUse.unsharedBytes, 0));
}

/// The calling thread, if its allocations are to be counted.
[[gnu::noinline]] Thread *startFollowing() {
  if (recording && !hasFlags(abi::WithMemory))
    return nullptr;
  Thread *thread = measuredThread();
  if (!thread || !hasFlags(abi::WithMemory))
    return nullptr;
  if (!loadAcquire(heap)) {
    abi::HeapRecord *none = nullptr;
    __atomic_compare_exchange_n(&heap, &none,
                                measure<abi::HeapRecord>(*thread, 0), false,
                                __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  }
  if (!heap)
    return nullptr;
  thread->heapUse.recordOffset = offsetOf(thread->record);
  return thread;
}

/// Counts a new block. Returns the calling thread, or null if the block was not
/// counted.
[[gnu::always_inline]] inline Thread *
count(void *block, size_t bytes, abi::Allocator allocator, uint64_t caller) {
  if (!block)
    return nullptr;
  Thread *thread = self;
  if (!thread || !thread->heapUse.recordOffset) [[unlikely]]
    thread = startFollowing();
  if (!thread || !ownsRecording() || hasFlags(abi::Paused))
    return nullptr;
  auto *record = measure<AllocationRecord>(
      *thread, currentSlot(), static_cast<uint64_t>(allocator), caller);
  if (!record)
    return nullptr;
  const Addition addition = addLiveBlock(block, {bytes, record});
  // One allocator function may be written in terms of another.
  if (addition == Addition::Known)
    return nullptr;
  ++record->count;
  record->bytes += bytes;
  if (addition == Addition::Added)
    changeLive(thread, *record, 1, bytes);
  else
    noteOverflow(*thread, abi::Overflowing::LiveBlocks, 0);
  return thread;
}

} // namespace

void allocated(void *block, size_t bytes, abi::Allocator allocator) {
  count(block, bytes, allocator, 0);
}

void allocatedBy(void *block, size_t bytes, const void *caller) {
  const auto address = reinterpret_cast<uint64_t>(caller);
  if (Thread *thread = count(block, bytes, abi::Allocator::Program, address))
    nameAddress(*thread, address);
}

HeldBlock freeing(void *block) {
  if (!block || !loadAcquire(heap) || !ownsRecording())
    return {};
  const HeldBlock held = removeLiveBlock(block);
  if (held.owner)
    changeLive(self, *held.owner, -1, -held.bytes);
  return held;
}

void keep(void *block, HeldBlock held) {
  if (held.owner && addLiveBlock(block, held) == Addition::Added)
    changeLive(self, *held.owner, 1, held.bytes);
}

void handOver(void *block) {
  HeldBlock held = freeing(block);
  if (held.owner && self)
    if (auto *owner = measure<AllocationRecord>(
            *self, held.owner->header.slot,
            static_cast<uint64_t>(abi::Allocator::Program)))
      held.owner = owner;
  keep(block, held);
}

void settleAllocations(Thread &thread) {
  if (thread.heapUse.unsharedBytes)
    shareChange(std::exchange(thread.heapUse.unsharedBytes, 0));
}

void forgetAllocations() {
  if (!std::exchange(heap, nullptr))
    return;
  forgetLiveBlocks();
  if (self)
    self->heapUse.unsharedBytes = self->heapUse.recordOffset = 0;
}

} // namespace bough::rt
