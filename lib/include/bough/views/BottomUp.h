#ifndef BOUGH_VIEWS_BOTTOMUP_H
#define BOUGH_VIEWS_BOTTOMUP_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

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
