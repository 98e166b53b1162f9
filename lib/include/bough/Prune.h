#ifndef BOUGH_PRUNE_H
#define BOUGH_PRUNE_H

#include "bough/Profile.h"

#include <functional>

#pragma GCC visibility push(default)
namespace bough {

/// What to prune. A subtree or function goes if it fails any of the limits. A
/// limit of zero is not applied.
struct Pruning {
  /// The metric that the limits are in. If it is none, the profile's default is
  /// used.
  MetricId metric;
  /// The least inclusive cost, as a share of the total between 0 and 1.
  double minShare = 0;
  /// The least inclusive cost, in the metric's unit.
  Value minValue = 0;
  /// The greatest depth. In a graph, a function's depth is that of the shortest
  /// chain of calls to it.
  std::size_t maxDepth = 0;
  /// How many of the heaviest contexts or functions stay. Placeholders are not
  /// counted.
  std::size_t maxNodes = 0;
  /// If set, this is given a frame and its inclusive cost, and returns whether
  /// it goes.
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
