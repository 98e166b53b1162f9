#ifndef BOUGH_PRUNE_H
#define BOUGH_PRUNE_H

#include "bough/Profile.h"

#include <functional>

#pragma GCC visibility push(default)
namespace bough {

/// What to prune. Whatever fails any of the limits goes; zero is no limit.
struct Pruning {
  /// What weight is measured in. None is the profile's default.
  MetricId metric;
  /// The least inclusive cost, as a share of the total between 0 and 1.
  double minShare = 0;
  Value minValue = 0;
  /// In a graph, a function's depth is that of the shortest chain to it.
  std::size_t maxDepth = 0;
  /// How many of the heaviest stay. Placeholders are not counted.
  std::size_t maxNodes = 0;
  /// Given a frame and its inclusive cost, whether it goes.
  std::function<bool(const Frame &, Value inclusive)> remove;
};

/// Folds the subtrees that go into one `[pruned]` child of their parent. Totals
/// and the inclusive values of the remaining contexts do not change, for any
/// metric. A profile without contexts is pruned as by pruneFunctions().
Profile prune(const Profile &profile, const Pruning &pruning);

/// Prunes the call graph: the functions that go, in all their contexts, become
/// one function, `[pruned]`. Totals and the costs of the others do not change.
Profile pruneFunctions(const Profile &profile, const Pruning &pruning);

} // namespace bough
#pragma GCC visibility pop

#endif
