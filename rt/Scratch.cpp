#include "rt/Scratch.h"

#include "rt/Memory.h"

#include <algorithm>

namespace bough::rt {
namespace {

template <uint32_t Words>
struct Scratch {
  uint64_t counters[Words];
  abi::BlockHeader header;
  Slot slots[Words];
  std::atomic<uint32_t> readySlots;

  /// Threads that race here store the same values.
  Block *blockFor(const abi::Descriptor &callee) {
    for (uint32_t slot = readySlots; slot < callee.siteCount;
         readySlots = ++slot)
      storeRelease(slots[slot], &noBlock);
    storeRelease<uint32_t>(header.flags, abi::MayTailCall);
    return reinterpret_cast<Block *>(&header.key);
  }
};

constexpr uint32_t UsualWords = 1 << 14;
Scratch<UsualWords> usual;

/// The largest scratch block is mapped only if a function needs it, because
/// `mlockall` and RLIMIT_AS count even the pages that are never touched.
using Largest = Scratch<abi::MaxBlockWords>;
std::atomic<Largest *> largest;

template <typename T>
bool contains(const T *scratch, const Slot *slot) {
  return scratch && reinterpret_cast<uintptr_t>(slot) -
                            reinterpret_cast<uintptr_t>(scratch) <
                        sizeof(T);
}

} // namespace

Block *scratchBlock(const abi::Descriptor &callee) {
  if (std::max(callee.counterCount, callee.siteCount) <= UsualWords)
    return usual.blockFor(callee);
  // The function cannot run without room to count in, so this has to wait for
  // address space if there is none.
  for (Largest *none = nullptr; !largest; none = nullptr)
    largest.compare_exchange_strong(
        none, static_cast<Largest *>(mapPages(sizeof(Largest))));
  return largest.load()->blockFor(callee);
}

bool isScratch(const Slot *slot) {
  return contains(&usual, slot) || contains(largest.load(), slot);
}

} // namespace bough::rt
