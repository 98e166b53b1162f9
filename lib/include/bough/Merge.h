#ifndef BOUGH_MERGE_H
#define BOUGH_MERGE_H

#include "bough/Profile.h"

#include <functional>

#pragma GCC visibility push(default)
namespace bough {

struct MergeOptions {
  /// Otherwise threads are summed, and memory does not grow with their number.
  bool keepThreads = false;
  /// How many inputs to work on at once. Zero is one for each core.
  unsigned jobs = 0;
};

/// Sums profiles context by context. The result does not depend on their order.
/// Throws if they have no metric in common, if a sum overflows, or if only some
/// have contexts.
///
/// If all are of MPI ranks and threads are summed, the result also holds each
/// context's least and greatest value over the ranks, for `bough ranks`.
Profile merge(std::span<const Profile> profiles,
              const MergeOptions &options = {});

/// Sums `count` profiles that are made on demand, from several threads at once.
/// Each job holds one input and one partial sum, however many there are.
Profile merge(std::size_t count,
              const std::function<Profile(std::size_t)> &produce,
              const MergeOptions &options = {});

/// One tree for all threads and processes.
Profile sumThreads(const Profile &profile);

/// What a process did between two snapshots. Each metric's description says
/// what becomes of it. Throws unless `earlier` can be an earlier state of
/// `later`.
Profile subtract(const Profile &later, const Profile &earlier);

} // namespace bough
#pragma GCC visibility pop

#endif
