// Keeps the calls in one context apart by the lines that lead to them, so that
// a reader can tell what each calling line costs.
//
// A block normally serves one slot, and so one path of lines from the root. Two
// rules bound the number of blocks. Inside a recursion, calls from one line
// share a block, which lies below the block that began the recursion. And once
// the process has spent a budget on further blocks for contexts that have one,
// all paths that end in one line share a block. Counts by line stay exact under
// both rules; the second loses inclusive costs.

#ifndef BOUGH_RT_PATHS_H
#define BOUGH_RT_PATHS_H

#include "rt/Contexts.h"

namespace bough::rt {

/// Chooses among the blocks that one callee has in one context.
class Path {
public:
  /// `flags` are those that the context calls for. `key` is the callee's, with
  /// the thread's tag mixed in.
  Path(Workspace &work, Slot *slot, Context &context, uint32_t flags,
       uint64_t key);

  /// Returns null if the call needs a new block, of `bytes`.
  Block *find(size_t bytes);

  /// The `abi::BlockFlags` for that block.
  uint32_t flags() const { return ownFlags; }
  /// Makes it known. Returns false if there is no room.
  bool add(Block &block);
  /// Returns a block that stands in for it; null if the context has none.
  Block *fallBack() const;

private:
  Block *tryKey(uint64_t first, uint64_t second);

  Workspace &work;
  Slot *const slot;
  const Context &context;
  const uint64_t variant, plainKey;
  uint64_t key;
  uint32_t ownFlags;
  Block *firstBlock = nullptr;
  Block *anchor = nullptr; ///< For a block that is `Reentered`.
};

} // namespace bough::rt

#endif
