#include "rt/Paths.h"

namespace bough::rt {
namespace {

/// The budget is the memory limit divided by this. Threads that race in `spend`
/// may exceed it by a block each.
constexpr size_t BudgetDivisor = 128;
std::atomic<size_t> spentBytes;

bool spend(size_t bytes) {
  if (spentBytes + bytes > recording->limitBytes / BudgetDivisor)
    return false;
  spentBytes += bytes;
  return true;
}

} // namespace

Path::Path(Workspace &work, Slot *slot, Context &context, uint32_t flags,
           uint64_t key)
    : work(work), slot(slot), context(context),
      variant(reinterpret_cast<uint64_t>(&context) | flags), plainKey(key),
      key(key), ownFlags(flags) {}

Block *Path::tryKey(uint64_t first, uint64_t second) {
  key = plainKey + (first * 0x9e3779b97f4a7c15 + second) * 0xd6e8feb86659fd93;
  return work.blocks.find<Block>(variant, key);
}

Block *Path::find(size_t bytes) {
  firstBlock = work.blocks.find<Block>(variant, plainKey);
  if (context.collapsed)
    ownFlags |= abi::MixesLines;
  if (context.collapsed || slot == &rootSlot ||
      (firstBlock && firstBlock->header().caller == offsetOf(slot)))
    return firstBlock;

  Block &owner = Block::owning(slot);
  const auto &from = *reinterpret_cast<Context *>(owner.header().context);
  const uint64_t line =
      uint64_t{owner.header().function} << 32 | (slot - owner.slots());
  if (ownFlags & (abi::MayTailCall | abi::UnknownCaller) &&
      context.distinctFunctions <= from.distinctFunctions) {
    anchor = work.blocks.find<Block>(&owner, 0);
    anchor = anchor ? anchor : &owner;
    ownFlags |= abi::Reentered;
  }
  if (!firstBlock)
    return nullptr;
  if (!context.merged) {
    if (Block *known = tryKey(offsetOf(anchor ? anchor : &owner), line))
      return known;
    if (spend(bytes))
      return nullptr;
  }
  ownFlags |= abi::MixesPaths;
  return tryKey(0, line);
}

bool Path::add(Block &block) {
  return (!anchor || work.blocks.insert(&block, 0, anchor)) &&
         work.blocks.insert(variant, key, &block);
}

Block *Path::fallBack() const {
  if (firstBlock)
    firstBlock->header().flags |= abi::MixesLines;
  return firstBlock;
}

} // namespace bough::rt
