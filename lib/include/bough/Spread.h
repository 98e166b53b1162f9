#ifndef BOUGH_SPREAD_H
#define BOUGH_SPREAD_H

#include "bough/Profile.h"

#pragma GCC visibility push(default)
namespace bough {

/// How one value varies over the ranks of a job. A rank that lacks the context
/// counts as zero.
struct Spread {
  static constexpr Value NoRank = -1;

  /// How many ranks it is over. If this is zero, the spread is not known and
  /// the other fields mean nothing.
  Value ranks = 0;
  Value total = 0, min = 0, max = 0;
  Value maxRank = NoRank; ///< The lowest MPI rank that has `max`.

  double mean() const { return static_cast<double>(total) / ranks; }
};

struct ContextSpread {
  Spread self, inclusive;
};

} // namespace bough
#pragma GCC visibility pop

#endif
