#ifndef BOUGH_VIEWS_TREE_H
#define BOUGH_VIEWS_TREE_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

/// The costs and counts of one context. A count that is not measured is zero.
struct ContextRow {
  ContextId context;
  Value self = 0, inclusive = 0;
  Value calls = 0; ///< For a loop, how often it was reached.
  Value iterations = 0;
};

struct Tree : View {
  /// Every context but Root, in the order of their ids: parents come first.
  std::vector<ContextRow> rows;
};

/// What does each calling context cost?
Tree tree(const Profile &profile, const Selection &selection = {});

struct Hot : View {
  /// The path from the top down. Each row is the heaviest child of the one
  /// before.
  std::vector<ContextRow> rows;
};

/// Which chain of calls and loops costs the most? See hotPath().
Hot hot(const Profile &profile, const Selection &selection = {});

void writeJson(std::ostream &out, const Tree &view,
               Spelling spelling = Spelling::Exported);
void writeJson(std::ostream &out, const Hot &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
