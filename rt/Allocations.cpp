// --with memory: counts allocations, and follows each block until it is freed.

#include "rt/Hooks.h"
#include "rt/Measure.h"
#include "rt/Process.h"

#include <sys/mman.h>

namespace bough::rt {
namespace {

/// The live blocks of some part of the addresses, in an open hash table. Its
/// room is outside the memory limit, and follows the program's own number of
/// blocks.
class alignas(64) Shard {
public:
  struct Entry {
    uintptr_t address;
    uint64_t bytes;
    abi::AllocationRecord *owner;
  };

  static uint64_t hash(uintptr_t address) {
    return address * 0x9e3779b97f4a7c15;
  }

  /// Returns false if the block is known already, or if there is no room.
  bool add(const Entry &entry) {
    const Guard guard{*this};
    if (2 * size >= capacity && !grow())
      return false;
    Entry &place = entries[find(entry.address)];
    if (place.address)
      return false;
    place = entry;
    ++size;
    return true;
  }

  /// Returns an empty entry if the block is not known.
  Entry remove(uintptr_t address) {
    const Guard guard{*this};
    if (!size)
      return {};
    size_t hole = find(address);
    const Entry removed = entries[hole];
    if (!removed.address)
      return {};
    --size;
    // Moves up those that the hole would cut off from where their search
    // begins.
    for (size_t next = wrap(hole + 1); entries[next].address;
         next = wrap(next + 1)) {
      if (wrap(next - home(entries[next].address)) >= wrap(next - hole)) {
        entries[hole] = entries[next];
        hole = next;
      }
    }
    entries[hole].address = 0;
    return removed;
  }

  void forget() {
    busy.clear();
    size = capacity = 0;
  }

private:
  /// Like `malloc` itself, this must not be entered from a signal handler.
  struct Guard {
    explicit Guard(Shard &shard) : shard(shard) {
      while (shard.busy.test_and_set(std::memory_order_acquire))
        sys(SYS_sched_yield);
    }
    ~Guard() { shard.busy.clear(std::memory_order_release); }
    Shard &shard;
  };

  size_t wrap(size_t index) const { return index & (capacity - 1); }
  size_t home(uintptr_t address) const { return wrap(hash(address) >> 24); }

  size_t find(uintptr_t address) const {
    size_t index = home(address);
    while (entries[index].address && entries[index].address != address)
      index = wrap(index + 1);
    return index;
  }

  bool grow() {
    const std::span old(entries, capacity);
    const size_t wanted = capacity ? 2 * capacity : 128;
    auto *bigger = static_cast<Entry *>(mapPages(wanted * sizeof(Entry)));
    if (!bigger) {
      setFlags(abi::MeasuresLost);
      return false;
    }
    entries = bigger;
    capacity = wanted;
    for (const Entry &entry : old)
      if (entry.address)
        entries[find(entry.address)] = entry;
    if (!old.empty())
      sys(SYS_munmap, old.data(), old.size_bytes());
    return true;
  }

  std::atomic_flag busy;
  Entry *entries = nullptr;
  size_t size = 0, capacity = 0;
};

Shard shards[64];
abi::HeapRecord *heap;

Shard &shardOf(const void *block) {
  return shards[Shard::hash(reinterpret_cast<uintptr_t>(block)) >> 58];
}

uint64_t addTo(uint64_t &word, uint64_t amount) {
  return __atomic_add_fetch(&word, amount, __ATOMIC_RELAXED);
}

/// Threads that race here may shift the moment of the peak by a block each.
void changeLive(abi::AllocationRecord &record, int64_t blocks, int64_t bytes) {
  if (const uint64_t epoch = loadAcquire(heap->epoch); record.epoch != epoch) {
    record.epoch = epoch;
    record.peakBytes = record.liveBytes;
  }
  addTo(record.liveBlocks, blocks);
  addTo(record.liveBytes, bytes);
  if (const uint64_t live = addTo(heap->liveBytes, bytes);
      live > heap->peakBytes) {
    heap->peakBytes = live;
    addTo(heap->epoch, 1);
  }
}

} // namespace

void allocated(void *block, size_t bytes, abi::Allocator allocator) {
  if (!block || (recording && !hasFlags(abi::WithMemory)))
    return;
  Thread *thread = measuredThread();
  if (!thread || !hasFlags(abi::WithMemory) || hasFlags(abi::Paused))
    return;
  if (!loadAcquire(heap)) {
    abi::HeapRecord *none = nullptr;
    __atomic_compare_exchange_n(&heap, &none,
                                measure<abi::HeapRecord>(*thread, 0), false,
                                __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  }
  auto *record = measure<abi::AllocationRecord>(
      *thread, currentSlot(), static_cast<uint64_t>(allocator));
  // One allocator function may be written in terms of another.
  if (!heap || !record ||
      !shardOf(block).add({reinterpret_cast<uintptr_t>(block), bytes, record}))
    return;
  ++record->count;
  record->bytes += bytes;
  changeLive(*record, 1, bytes);
}

HeldBlock freeing(void *block) {
  if (!block || !loadAcquire(heap) || !ownsRecording())
    return {};
  const Shard::Entry entry =
      shardOf(block).remove(reinterpret_cast<uintptr_t>(block));
  if (entry.owner)
    changeLive(*entry.owner, -1, -entry.bytes);
  return {entry.bytes, entry.owner};
}

void keep(void *block, HeldBlock held) {
  if (held.owner && shardOf(block).add({reinterpret_cast<uintptr_t>(block),
                                        held.bytes, held.owner}))
    changeLive(*held.owner, 1, held.bytes);
}

void forgetAllocations() {
  if (heap)
    for (Shard &shard : shards)
      shard.forget();
}

} // namespace bough::rt
