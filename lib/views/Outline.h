// Fits a tree onto a screen. A chain of contexts that only pass their cost on
// takes one line, which leaves the others for the places where cost divides.

#ifndef BOUGH_VIEWS_OUTLINE_H
#define BOUGH_VIEWS_OUTLINE_H

#include "bough/views/BottomUp.h"
#include "bough/views/Tree.h"

namespace bough::views {

struct OutlineLine {
  /// Indexes into the view's rows. If there are several, they form a chain:
  /// each is a child of the one before, and has nearly all the cost of the
  /// first.
  std::vector<std::size_t> rows;
  std::size_t depth = 0; ///< How many lines it hangs under.
  /// How many rows below these have no line, not counting those that a line
  /// further down already accounts for.
  std::size_t omitted = 0;
};

struct OutlineOptions {
  /// The most lines to use. With zero, every row has a line of its own.
  std::size_t mostLines = 0;
  bool fold = true;
};

/// Lays out the heaviest rows in pre-order, with the heavier of two siblings
/// first.
std::vector<OutlineLine> outline(const Tree &view,
                                 const OutlineOptions &options);
std::vector<OutlineLine> outline(const BottomUp &view,
                                 const OutlineOptions &options);
/// Lays out the whole path. If it needs more than `mostLines`, rows that lose
/// more of the cost are folded into chains too.
std::vector<OutlineLine> outline(const Hot &view, std::size_t mostLines);

} // namespace bough::views

#endif
