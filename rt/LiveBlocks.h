// The heap blocks that the program holds, by address. The room for them is
// outside the memory limit, and follows the program's own heap. Like `malloc`
// itself, these functions must not be entered from a signal handler.

#ifndef BOUGH_RT_LIVEBLOCKS_H
#define BOUGH_RT_LIVEBLOCKS_H

#include "rt/Hooks.h"
#include "rt/Memory.h"
#include "rt/System.h"

#include <utility>

namespace bough::rt {

enum class Addition : uint8_t { Added, Known, NoRoom };

/// Most blocks are small and aligned to 16 bytes. For those, a word stands for
/// each 16 bytes of the heap, and holds the owner and size of the block that
/// starts there. Only the thread that allocates or frees a block touches its
/// word, so nothing is locked, and neighbours share cache lines as they do in
/// the heap. Large blocks stay out, as each would touch a page of words.
class SmallBlocks {
public:
  static constexpr size_t MostBytes = 1024;

  static bool covers(uintptr_t address) {
    return address % (1 << GrainBits) == 0 && address >> AddressBits == 0;
  }

  Addition add(uintptr_t address, HeldBlock held) {
    uint64_t *word = wordOf</*Create=*/true>(address);
    if (!word)
      return Addition::NoRoom;
    if (*word)
      return Addition::Known;
    *word = held.bytes << AddressBits | reinterpret_cast<uint64_t>(held.owner);
    return Addition::Added;
  }

  HeldBlock remove(uintptr_t address) {
    uint64_t *word = wordOf</*Create=*/false>(address);
    if (!word || !*word)
      return {};
    const uint64_t entry = std::exchange(*word, 0);
    return {entry >> AddressBits, reinterpret_cast<abi::AllocationRecord *>(
                                      lowBits(entry, AddressBits))};
  }

  void forget() {
    for (Branch *&place : branches) {
      if (!place)
        continue;
      Branch *branch = std::exchange(place, nullptr);
      for (Leaf *leaf : branch->leaves)
        if (leaf)
          sys(SYS_munmap, leaf, sizeof *leaf);
      sys(SYS_munmap, branch, sizeof *branch);
    }
  }

private:
  /// A leaf covers 4 MiB of addresses, and a branch 16 GiB.
  static constexpr unsigned GrainBits = 4, LeafBits = 22, BranchBits = 34;

  struct Leaf {
    uint64_t words[1 << (LeafBits - GrainBits)];
  };
  struct Branch {
    Leaf *leaves[1 << (BranchBits - LeafBits)];
  };

  static uint64_t lowBits(uint64_t word, unsigned count) {
    return word & ((uint64_t{1} << count) - 1);
  }

  template <typename T>
  [[gnu::noinline]] static T *create(T *&place) {
    T *fresh = static_cast<T *>(mapPages(sizeof(T))), *other = nullptr;
    if (!fresh ||
        __atomic_compare_exchange_n(&place, &other, fresh, false,
                                    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
      return fresh;
    sys(SYS_munmap, fresh, sizeof(T));
    return other;
  }

  template <bool Create, typename T>
  static T *follow(T *&place) {
    T *known = loadAcquire(place);
    return known || !Create ? known : create(place);
  }

  template <bool Create>
  uint64_t *wordOf(uintptr_t address) {
    Branch *branch = follow<Create>(branches[address >> BranchBits]);
    if (!branch)
      return nullptr;
    Leaf *leaf = follow<Create>(
        branch->leaves[lowBits(address, BranchBits) >> LeafBits]);
    return leaf ? &leaf->words[lowBits(address, LeafBits) >> GrainBits]
                : nullptr;
  }

  Branch *branches[1 << (AddressBits - BranchBits)];
};

inline SmallBlocks smallBlocks;

/// The other blocks are in hash tables.
Addition addOtherBlock(uintptr_t address, HeldBlock held);
HeldBlock removeOtherBlock(uintptr_t address);

[[gnu::always_inline]] inline Addition addLiveBlock(const void *block,
                                                    HeldBlock held) {
  const auto address = reinterpret_cast<uintptr_t>(block);
  return held.bytes <= SmallBlocks::MostBytes && SmallBlocks::covers(address)
             ? smallBlocks.add(address, held)
             : addOtherBlock(address, held);
}

/// The result has no owner if the block is not known.
[[gnu::always_inline]] inline HeldBlock removeLiveBlock(const void *block) {
  const auto address = reinterpret_cast<uintptr_t>(block);
  if (SmallBlocks::covers(address))
    if (const HeldBlock held = smallBlocks.remove(address); held.owner)
      return held;
  return removeOtherBlock(address);
}

/// In a forked child, where another thread may have been in the middle of a
/// change.
void forgetLiveBlocks();

} // namespace bough::rt

#endif
