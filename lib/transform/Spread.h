// How the values of each context are spread over the ranks of a sum.
//
// Extremes do not add up, so a transform that sums or thins out contexts cannot
// keep them right. Each context therefore has an attachment that names its
// frame and repeats its totals, and that is believed only while both still fit.

#ifndef BOUGH_TRANSFORM_SPREAD_H
#define BOUGH_TRANSFORM_SPREAD_H

#include "transform/Copier.h"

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

/// How many ranks the spreads of `profile` are over. Zero if it has none.
Value countRanks(const Profile &profile);

/// The spread of each context, and at Root that of the whole.
Column<ContextId, ContextSpread> spreadsOf(const Profile &profile,
                                           MetricId metric);

/// Whether `attachment` is a part of the spreads.
bool isSpread(const Attachment &attachment);

/// What counts as a rank.
enum class Ranks : std::uint8_t {
  None,
  /// A process with an MPI rank. Any other input leaves a sum without spreads.
  Mpi,
  /// That, or else a run. Runs that were summed without spreads count as one.
  Runs,
};

/// Keeps the spreads of the profiles that are copied into one builder.
class SpreadSum {
public:
  explicit SpreadSum(Ranks kind) : Kind(kind) {}

  /// `copier` must have kept every context of `profile`, and summed threads.
  void add(const Profile &profile, const Copier &copier);
  /// Does nothing for fewer than two ranks.
  void attachTo(Builder &builder) const;

private:
  /// The outermost contexts of one rank.
  struct Share {
    Value rank = Spread::NoRank;
    std::vector<ContextId> tops;
  };

  static std::vector<Share> sharesOf(const Profile &profile);
  void addShares(const Profile &profile, const Copier &copier,
                 std::span<const Share> shares, MetricId metric);
  Column<ContextId, ContextSpread> &column(const Metric &metric);

  Ranks Kind;
  Value Count = 0;
  std::size_t Contexts = 1;
  /// By the name of the metric, and in the builder's ids.
  std::map<std::string, Column<ContextId, ContextSpread>> Columns;
};

} // namespace bough

#endif
