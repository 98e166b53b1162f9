#ifndef BOUGH_MODEL_NAMEINDEX_H
#define BOUGH_MODEL_NAMEINDEX_H

#include "bough/Profile.h"

#include <memory_resource>
#include <tsl/robin_set.h>

namespace bough {

/// Frames by name. An importer asks for nearly every line while its input
/// streams through the cache, so what counts is how little memory this takes.
class NameIndex {
public:
  NameIndex() { Entries.max_load_factor(0.8F); }

  FrameId find(std::string_view name) const {
    auto found = Entries.find(name);
    return found == Entries.end() ? FrameId() : (*found)->frame;
  }

  void add(std::string_view name, FrameId frame) {
    auto *entry =
        new (Memory.allocate(sizeof(Entry) + name.size(), alignof(Entry)))
            Entry{frame, static_cast<std::uint32_t>(name.size())};
    name.copy(reinterpret_cast<char *>(entry + 1), name.size());
    Entries.insert(entry);
  }

private:
  /// Followed by its name.
  struct Entry {
    FrameId frame;
    std::uint32_t length;
  };

  static std::string_view nameOf(std::string_view name) { return name; }
  static std::string_view nameOf(const Entry *entry) {
    return {reinterpret_cast<const char *>(entry + 1), entry->length};
  }

  struct Hash {
    std::size_t operator()(auto key) const {
      return std::hash<std::string_view>()(nameOf(key));
    }
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(auto left, auto right) const {
      return nameOf(left) == nameOf(right);
    }
  };

  std::pmr::monotonic_buffer_resource Memory;
  tsl::robin_set<const Entry *, Hash, Equal, std::allocator<const Entry *>,
                 /*StoreHash=*/true>
      Entries;
};

} // namespace bough

#endif
