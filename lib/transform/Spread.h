// Works out how the values of each context are spread over the ranks of a sum.
// sidedata/Spread.h says how a profile carries that.

#ifndef BOUGH_TRANSFORM_SPREAD_H
#define BOUGH_TRANSFORM_SPREAD_H

#include "bough/Spread.h"
#include "transform/Copier.h"

namespace bough {

/// How many ranks the spreads of `profile` are over. Zero if it has none.
Value countRanks(const Profile &profile);

/// The spread of each context, and at Root that of the whole.
Column<ContextId, ContextSpread> spreadsOf(const Profile &profile,
                                           MetricId metric);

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
  /// `spread`, which is of `metric`, in the unit of that column.
  Spread converted(Spread spread, const Metric &metric) const;

  Ranks Kind;
  Value Count = 0;
  std::size_t Contexts = 1;
  /// Whether the column of `samples` is in billionths, as the sum will be.
  bool HasFractions = false;
  /// By the name of the metric, and in the builder's ids.
  std::map<std::string, Column<ContextId, ContextSpread>> Columns;
};

} // namespace bough

#endif
