// How the values of each context are spread over the ranks of a sum.
//
// The extremes of two contexts do not tell those of their sum, and a filter
// also changes the inclusive values of the contexts that it keeps. So a spread
// repeats its context's totals, and is believed only while they still fit.

#ifndef BOUGH_SIDEDATA_SPREAD_H
#define BOUGH_SIDEDATA_SPREAD_H

#include "sidedata/Codec.h"

namespace bough::side {

/// Says which ranks and metrics the spreads are over. It is attached to Root.
struct RankCount {
  static constexpr Kind Rules{
      .name = "bough.ranks", .merged = Kind::Renew, .subtract = leaveOut};
  Value ranks = 0;
  /// How many runs the profile had. If it has more by now, the spreads are
  /// stale.
  Value runs = 0;
  std::vector<std::string> metrics;
  auto fields() { return std::tie(ranks, runs, metrics); }
};

/// The spreads of one context. Root has those of the whole program.
struct RankSpread {
  static constexpr Kind Rules{.name = "bough.spread",
                              .hidden = Kind::Drop,
                              .pruned = Kind::Drop,
                              .merged = Kind::Renew,
                              .subtract = leaveOut};
  struct Figures {
    Value total = 0, min = 0, max = 0, maxRank = 0;
    auto fields() { return std::tie(total, min, max, maxRank); }
  };
  struct OfMetric {
    Figures self, inclusive;
    auto fields() { return std::tie(self, inclusive); }
  };

  /// A checksum of the frame. Release 0.1 stored the spreads of hidden frames
  /// on their callers, and this tells them from the callers' own.
  Value tag = 0;
  std::vector<OfMetric> metrics; ///< In the order of RankCount::metrics.
  auto fields() { return std::tie(tag, metrics); }
};

} // namespace bough::side

#endif
