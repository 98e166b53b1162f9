// Works out the source-level context of a call, so that calls in one context
// share a block. Three rules keep the number of contexts in check: recursion
// folds (abi/Folding.h), each recursion has a budget, and at the memory limit
// contexts collapse to their caller.

#ifndef BOUGH_RT_CONTEXTS_H
#define BOUGH_RT_CONTEXTS_H

#include "rt/Block.h"
#include "rt/Thread.h"

namespace bough::rt {

struct Cycle;
struct Recursion;

/// A source-level context. It never changes, so any thread may read it.
struct Context : abi::FoldingPath<Context> {
  uint32_t function = 0; ///< The innermost frame that is a function.
  bool collapsed = false;
  /// Stands for all of its function's contexts in a recursion that has spent
  /// its budget. The loops in such a context are marked too.
  bool merged = false;
  Cycle *cycle = nullptr; ///< That of `function`.
  /// For a function that was known to be recursive, the recursion that it is
  /// in.
  Recursion *recursion = nullptr;
};

/// A call that is being made.
class Call {
public:
  /// `slot` is the root's, or is in the recording.
  Call(Slot *slot, Workspace &work);

  /// The context of the call, inlined frames included; null without room.
  Context *context() const;

  /// The context that stands for all calls from the same source function.
  Context *collapsedContext() const;

  /// The `abi::BlockFlags` for a block of `callee` in `context`.
  uint32_t flags(Context &context, const abi::Descriptor &callee) const;

  /// Records that the recursion which has the function `frame` on the way to
  /// this call has spent its budget. Returns false if there is no room.
  bool noteMerging(uint32_t frame) const;

  Slot *const slot;

private:
  Context *enter(Context *from, uint32_t frame) const;
  Context *enterAnew(Context *from, uint32_t frame) const;
  Context *mergedContext(Recursion &recursion, uint32_t frame,
                         Cycle *cycle) const;

  Workspace &work;
  Context *ownerContext; ///< What the calling block was entered from.
  std::span<const abi::Node> nodes;
  abi::Site site{0, ~abi::Site::Indirect};
};

inline bool isCollapsing() {
  return hasFlags(abi::LimitReached | abi::FileStuck);
}

} // namespace bough::rt

#endif
