#ifndef BOUGH_VIEWS_BOTTOMUP_H
#define BOUGH_VIEWS_BOTTOMUP_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

/// The tree that stacks form when each is read from its innermost frame
/// outwards. The whole of it can be quadratic in the size of the profile.
struct ReversedStacks {
  /// The stacks from `begin` to `end` share the frames down to this node, and
  /// those from `ended` on have no more.
  struct Node {
    FrameId frame;
    std::uint32_t depth = 0, begin = 0, ended = 0, end = 0;
  };

  /// The innermost context of each stack.
  std::vector<ContextId> stacks;
  /// In pre-order. The first is the root, and has no frame.
  std::vector<Node> nodes;
  /// How many subtrees found no room.
  std::size_t omitted = 0;

  /// Running sums of `values` over `stacks`, from 0 on.
  std::vector<Value> sums(const Column<ContextId, Value> &values) const;
};

/// Grows that tree from its heaviest nodes, until it has `room` of them.
ReversedStacks reverseStacks(const Profile &profile,
                             std::span<const ContextId> stacks,
                             const Column<ContextId, double> &weights,
                             std::size_t room);

struct BottomUp : View {
  struct Row {
    FrameId frame;
    /// The place of the callee's row, counted from 1. It is 0 in an outermost
    /// row, which is a frame in which cost arises.
    std::size_t parent = 0;
    /// Only an outermost row has a cost of its own.
    Value self = 0;
    /// The part of the outermost row's cost and counts that was reached through
    /// this chain of callers.
    Value inclusive = 0, calls = 0, iterations = 0;
  };

  /// Parents come first. What has no cost has no row.
  std::vector<Row> rows;
  /// False if the lightest rows found no room.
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
