#ifndef BOUGH_VIEWS_BOTTOMUP_H
#define BOUGH_VIEWS_BOTTOMUP_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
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

struct BottomUp : View {
  struct Row {
    FrameId frame;
    /// The index of the callee's row, plus one. It is 0 in an outermost row,
    /// which stands for a frame in which cost arises.
    std::size_t parent = 0;
    /// Only an outermost row has a cost of its own.
    Value self = 0;
    /// The part of the outermost row's cost and counts that was reached through
    /// this chain of callers.
    Value inclusive = 0, calls = 0, iterations = 0;
  };

  /// Parents come before their children. What has no cost has no row.
  std::vector<Row> rows;
  /// False if the lightest rows were left out, to stay within `mostRows`.
  bool isWhole = true;
};

/// In which frames does cost arise, and through which callers are they reached?
BottomUp bottomUp(const Profile &profile, const Selection &selection = {},
                  std::size_t mostRows = 1'000'000);

void writeJson(std::ostream &out, const BottomUp &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
