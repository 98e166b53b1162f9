// Fits a tree onto a screen. A chain of contexts that only pass their cost on
// takes one line, which leaves the others for the places where cost divides.

#ifndef BOUGH_VIEWS_OUTLINE_H
#define BOUGH_VIEWS_OUTLINE_H

#include "bough/views/BottomUp.h"
#include "bough/views/Tree.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct OutlineLine {
  /// Indexes into the view's rows. If there are several, each is a child of the
  /// one before, and has nearly all the cost of the first.
  std::vector<std::size_t> rows;
  std::size_t depth = 0; ///< How many lines it hangs under.
  /// How many rows below these are on no line, and under no other.
  std::size_t omitted = 0;
};

struct OutlineOptions {
  /// With zero, every row has a line of its own.
  std::size_t mostLines = 0;
  bool fold = true;
};

/// The heaviest rows, in pre-order, with the heavier of two siblings first.
std::vector<OutlineLine> outline(const Tree &view,
                                 const OutlineOptions &options);
std::vector<OutlineLine> outline(const BottomUp &view,
                                 const OutlineOptions &options);
/// The whole path. If it is too long, chains may lose more of their cost.
std::vector<OutlineLine> outline(const Hot &view, std::size_t mostLines);

} // namespace bough::views
#pragma GCC visibility pop

#endif
