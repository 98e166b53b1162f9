// Detectors that need no training. They look at who passes data to whom, so the
// order in which threads were created makes no difference.

#ifndef BOUGH_SHARING_STRUCTURE_H
#define BOUGH_SHARING_STRUCTURE_H

#include "sharing/Sharing.h"

#include <optional>

namespace bough::sharing {

struct Stage {
  std::vector<unsigned> threads;
  Value bytesToNext = 0;
  Value cpuNanos = 0; ///< Of its threads together.

  double nanosPerThread() const { return double(cpuNanos) / threads.size(); }
};

struct Pipeline {
  std::vector<Stage> stages;
  /// Of the bytes among its threads, those that go to a later stage.
  double forwardShare = 0;

  /// The stage with the most CPU time for each thread; none if a stage's time
  /// is not known, and then the next two mean nothing.
  std::optional<std::size_t> bottleneck;
  /// The CPU time of the mean thread over that of one in the bottleneck.
  double balance = 1;
  /// What spreading the work evenly over the same threads could give.
  double speedUp() const { return 1 / balance; }
};

struct Worker {
  unsigned thread;
  Value bytesOut, bytesBack; ///< From and to the master.
};

struct MasterWorker {
  unsigned master = 0;
  std::vector<Worker> workers;
  Value bytesOut = 0, bytesBack = 0;
  /// The bytes of the mean worker over those of the busiest.
  double balance = 1;
};

/// `cpuNanos` has an entry for each thread.
std::optional<Pipeline> findPipeline(const Traffic &traffic,
                                     std::span<const Value> cpuNanos);

std::optional<MasterWorker> findMasterWorker(const Traffic &traffic,
                                             std::size_t threads);

} // namespace bough::sharing

#endif
