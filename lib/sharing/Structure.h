// Detectors that need no training. They look at who passes data to whom, so the
// order in which threads were created makes no difference.

#ifndef BOUGH_SHARING_STRUCTURE_H
#define BOUGH_SHARING_STRUCTURE_H

#include "bough/Parallelism.h"
#include "sharing/Traffic.h"

namespace bough::sharing {

/// `cpuNanos` has an entry for each thread.
std::optional<Pipeline> findPipeline(const Traffic &traffic,
                                     std::span<const Value> cpuNanos);

std::optional<MasterWorker> findMasterWorker(const Traffic &traffic,
                                             std::size_t threads);

} // namespace bough::sharing

#endif
