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

/// A source-level context: a path of functions, loops and regions from the
/// root. It never changes once it is made, so any thread may read it.
struct Context : abi::FoldingPath<Context> {
  uint32_t function = 0; ///< The innermost frame that is a function.
  /// Was made for lack of room, and stands for all contexts of its function.
  bool collapsed = false;
  /// Stands for all of its function's contexts in a recursion that has spent
  /// its budget. The loops in such a context are marked too.
  bool merged = false;
  Cycle *cycle = nullptr; ///< That of `function`.
  /// The recursion that the function is part of, if it was known to be
  /// recursive when the context was made.
  Recursion *recursion = nullptr;
};

/// A call that is being made through one slot. The slot's block gives the
/// context from which the calling machine function was entered, and its
/// descriptor gives the frames that lie between there and the call.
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

} // namespace bough::rt

#endif
