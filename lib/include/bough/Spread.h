#ifndef BOUGH_SPREAD_H
#define BOUGH_SPREAD_H

#include "bough/Profile.h"

#pragma GCC visibility push(default)
namespace bough {

/// One value over some ranks. A rank that lacks the context has zero.
struct Spread {
  static constexpr Value NoRank = -1;

  Value ranks = 0; ///< How many. Zero if the spread is not known.
  Value total = 0, min = 0, max = 0;
  Value maxRank = NoRank; ///< The lowest MPI rank that has `max`.

  double mean() const { return static_cast<double>(total) / ranks; }
  void add(const Spread &other);
};

struct ContextSpread {
  Spread self, inclusive;
};

} // namespace bough
#pragma GCC visibility pop

#endif
