#ifndef BOUGH_SUPPORT_TEXTINDEX_H
#define BOUGH_SUPPORT_TEXTINDEX_H

#include <cstdint>
#include <memory_resource>
#include <string_view>
#include <tsl/robin_set.h>

namespace bough {

/// Maps texts to small values. An importer looks up nearly every line while its
/// input streams through the cache, so the speed depends mostly on how little
/// memory the index takes.
template <typename T>
class TextIndex {
public:
  /// An entry is followed in memory by its text, and never moves.
  struct Entry {
    T value;
    std::uint32_t length;

    std::string_view text() const {
      return {reinterpret_cast<const char *>(this + 1), length};
    }
  };

  TextIndex() { Entries.max_load_factor(0.8F); }

  /// `make` gives the value of a text that is new.
  const Entry &findOrAdd(std::string_view text, auto make) {
    if (auto found = Entries.find(text); found != Entries.end())
      return **found;
    T value = make();
    auto *entry =
        new (Memory.allocate(sizeof(Entry) + text.size(), alignof(Entry)))
            Entry{value, static_cast<std::uint32_t>(text.size())};
    text.copy(reinterpret_cast<char *>(entry + 1), text.size());
    Entries.insert(entry);
    return *entry;
  }

private:
  static std::string_view textOf(std::string_view text) { return text; }
  static std::string_view textOf(const Entry *entry) { return entry->text(); }

  struct Hash {
    std::size_t operator()(auto key) const {
      return std::hash<std::string_view>()(textOf(key));
    }
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(auto left, auto right) const {
      return textOf(left) == textOf(right);
    }
  };

  std::pmr::monotonic_buffer_resource Memory;
  tsl::robin_set<const Entry *, Hash, Equal, std::allocator<const Entry *>,
                 /*StoreHash=*/true>
      Entries;
};

} // namespace bough

#endif
