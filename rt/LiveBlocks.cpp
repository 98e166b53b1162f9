#include "rt/LiveBlocks.h"

#include <span>

namespace bough::rt {
namespace {

/// The blocks of some part of the addresses, in an open hash table.
class alignas(64) Shard {
public:
  struct Entry {
    uintptr_t address;
    HeldBlock held;
  };

  static uint64_t hash(uintptr_t address) {
    return address * 0x9e3779b97f4a7c15;
  }

  Addition add(const Entry &entry) {
    const Guard guard{*this};
    if (2 * size >= capacity && !grow())
      return Addition::NoRoom;
    Entry &place = entries[find(entry.address)];
    if (place.address)
      return Addition::Known;
    place = entry;
    ++size;
    return Addition::Added;
  }

  HeldBlock remove(uintptr_t address) {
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
    return removed.held;
  }

  void forget() {
    busy.clear();
    size = capacity = 0;
  }

private:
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
    if (!bigger)
      return false;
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

Shard &shardOf(uintptr_t address) { return shards[Shard::hash(address) >> 58]; }

} // namespace

Addition addOtherBlock(uintptr_t address, HeldBlock held) {
  return shardOf(address).add({address, held});
}

HeldBlock removeOtherBlock(uintptr_t address) {
  return shardOf(address).remove(address);
}

void forgetLiveBlocks() {
  smallBlocks.forget();
  for (Shard &shard : shards)
    shard.forget();
}

} // namespace bough::rt
