#ifndef BOUGH_MERGE_H
#define BOUGH_MERGE_H

#include "bough/Profile.h"

#include <functional>

#pragma GCC visibility push(default)
namespace bough {

struct MergeOptions {
  /// If false, threads are summed, and memory does not grow with their number.
  bool keepThreads = false;
  /// How many inputs to work on at once. Zero means one for each core.
  unsigned jobs = 0;
};

/// Sums profiles context by context. The result does not depend on their order.
/// Throws if they have no metric in common, if a sum overflows, or if only some
/// have contexts.
///
/// If every profile is of an MPI rank and threads are summed, the result also
/// holds each context's least and greatest value over the ranks, which `bough
/// ranks` shows.
Profile merge(std::span<const Profile> profiles,
              const MergeOptions &options = {});

/// Sums `count` profiles that `produce` makes on demand. It is called from
/// several threads at once. However many profiles there are, each job holds
/// only one of them and one partial sum.
Profile merge(std::size_t count,
              const std::function<Profile(std::size_t)> &produce,
              const MergeOptions &options = {});

/// Sums all threads and processes into one tree.
Profile sumThreads(const Profile &profile);

/// Returns what a process did between two snapshots.
/// MetricDescription::accumulation decides what becomes of each metric. Throws
/// unless `earlier` can be an earlier state of `later`.
Profile subtract(const Profile &later, const Profile &earlier);

} // namespace bough
#pragma GCC visibility pop

#endif
