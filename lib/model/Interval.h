#ifndef BOUGH_MODEL_INTERVAL_H
#define BOUGH_MODEL_INTERVAL_H

#include "bough/Metadata.h"
#include "support/RunProperties.h"

#include <algorithm>
#include <cstdlib>

namespace bough {

/// If subtract() has made `run` an interval, returns how many nanoseconds after
/// the run's start that interval begins. Otherwise returns zero.
inline std::int64_t intervalStart(const Run &run) {
  auto found = run.properties.find(run_property::IntervalStart);
  return found == run.properties.end()
             ? 0
             : std::max(std::strtoll(found->second.c_str(), nullptr, 10), 0LL);
}

} // namespace bough

#endif
