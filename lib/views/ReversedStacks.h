#ifndef BOUGH_VIEWS_REVERSEDSTACKS_H
#define BOUGH_VIEWS_REVERSEDSTACKS_H

#include "bough/Profile.h"

namespace bough::views {

/// The tree that stacks form when each is read from its innermost frame
/// outwards. The whole of it can be quadratic in the size of the profile.
struct ReversedStacks {
  /// A node stands for the stacks in [begin, end), which have the same frames
  /// from the innermost one to this node's. Those in [ended, end) have no
  /// further frames.
  struct Node {
    FrameId frame;
    std::uint32_t depth = 0, begin = 0, ended = 0, end = 0;
  };

  /// The innermost context of each stack.
  std::vector<ContextId> stacks;
  /// The nodes in pre-order. The first is the root, which has no frame.
  std::vector<Node> nodes;
  /// How many subtrees were left out for lack of room.
  std::size_t omitted = 0;

  /// Returns the running sums of `values` over `stacks`, starting with 0. The
  /// value of a node is `sums[end] - sums[begin]`.
  std::vector<Value> sums(const Column<ContextId, Value> &values) const;
};

/// Builds the tree of the reversed `stacks`, adding the heaviest nodes first
/// until it has `room` of them.
ReversedStacks reverseStacks(const Profile &profile,
                             std::span<const ContextId> stacks,
                             const Column<ContextId, double> &weights,
                             std::size_t room);

} // namespace bough::views

#endif
