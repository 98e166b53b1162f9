// Keeps the calls in one context apart by the lines that lead to them, so that
// a reader can tell what each calling line costs.
//
// A block normally serves one slot, and so one path of lines from the root. If
// `main` calls `parse` on two lines, `parse` has one context but two blocks,
// and so has everything that it calls.
//
// Two rules bound the number of blocks:
//
// - Inside a recursion, all calls from one line share a block, which lies below
//   the block that began the recursion.
// - The process has a budget for further blocks of contexts that already have
//   one. Once that is spent, all paths that end in the same line share a block.
//
// Counts by line stay exact under both rules. The second loses the inclusive
// cost of each line.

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

  /// Returns the block that the call is to use, or null if it needs a new one.
  /// `bytes` is the size that a new one would have, and is charged to the
  /// budget.
  Block *find(size_t bytes);

  /// The rest is for use after `find` has returned null. These are the
  /// `abi::BlockFlags` for the new block.
  uint32_t flags() const { return ownFlags; }
  /// Enters the new block into the tables. Returns false if there is no room.
  bool add(Block &block);
  /// If there is no room for a new block, returns the context's first one, and
  /// flags that as mixing lines. Returns null if the context has none.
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
