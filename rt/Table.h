// The hash table that the runtime uses for nearly all its lookups.

#ifndef BOUGH_RT_TABLE_H
#define BOUGH_RT_TABLE_H

#include "rt/Memory.h"
#include "rt/System.h"

namespace bough::rt {

/// Maps a pair of words, the first not zero, to a pointer. Entries are never
/// changed or removed.
///
/// There is one writer at a time. A reader needs no lock, and may be
/// interrupted by a signal handler that writes: at worst it misses an entry
/// that is there.
class Table {
public:
  /// rt/machine/X86_64.cpp has a copy of `find` in assembly. It uses these
  /// seeds, and has to change along with `hash` and the layout of `Storage`.
  static constexpr uint64_t FirstSeed = 0x9e3779b97f4a7c15,
                            SecondSeed = 0xd6e8feb86659fd93;

  template <typename T, typename First, typename Second>
  T *find(First first, Second second) const {
    const Storage *table = loadAcquire(storage);
    if (!table)
      return nullptr;
    const uint64_t mask = table->mask;
    for (uint64_t index = hash(word(first), word(second));; ++index) {
      const Entry &entry = table->entries()[index & mask];
      const uint64_t found = loadAcquire(entry.first);
      if (found == word(first) && entry.second == word(second))
        return static_cast<T *>(entry.value);
      // Retired storage turns to zeros, which must not make this loop endless.
      if (!found || !mask)
        return nullptr;
    }
  }

  /// Returns false if there is no room.
  template <typename First, typename Second>
  bool insert(First first, Second second, void *value) {
    const size_t capacity = storage ? storage->mask + 1 : 0;
    // At the memory limit, crowded is better than full.
    if (size >= capacity / 2 && !grow() && size >= capacity / 8 * 7)
      return false;
    ++size;
    storage->add({word(first), word(second), value});
    return true;
  }

private:
  struct Entry {
    uint64_t first, second;
    void *value;
  };

  struct Storage {
    uint64_t mask;

    Entry *entries() { return reinterpret_cast<Entry *>(this + 1); }
    const Entry *entries() const {
      return reinterpret_cast<const Entry *>(this + 1);
    }
    void add(const Entry &entry) {
      uint64_t index = hash(entry.first, entry.second);
      while (entries()[index & mask].first)
        ++index;
      Entry &place = entries()[index & mask];
      place.second = entry.second;
      place.value = entry.value;
      storeRelease(place.first, entry.first);
    }
    static size_t bytesFor(size_t capacity) {
      return sizeof(Storage) + capacity * sizeof(Entry);
    }
  };

  template <typename T>
  static uint64_t word(T key) {
    return (uint64_t)key;
  }

  static uint64_t hash(uint64_t first, uint64_t second) {
    const auto product =
        static_cast<__uint128_t>(first ^ FirstSeed) * (second ^ SecondSeed);
    return static_cast<uint64_t>(product >> 64) ^
           static_cast<uint64_t>(product);
  }

  bool grow() {
    Storage *old = storage;
    const size_t capacity = old ? 2 * (old->mask + 1) : 64;
    auto *bigger =
        static_cast<Storage *>(allocate(Storage::bytesFor(capacity)));
    if (!bigger)
      return false;
    populate(bigger, Storage::bytesFor(capacity));
    bigger->mask = capacity - 1;
    for (size_t index = 0; old && index <= old->mask; ++index)
      if (old->entries()[index].first)
        bigger->add(old->entries()[index]);
    storeRelease(storage, bigger);
    if (old)
      retire(old, Storage::bytesFor(capacity / 2));
    return true;
  }

  Storage *storage = nullptr;
  size_t size = 0;
};

} // namespace bough::rt

#endif
