#ifndef BOUGH_MODEL_INTERVAL_H
#define BOUGH_MODEL_INTERVAL_H

#include "bough/Metadata.h"

#include <algorithm>
#include <cstdlib>

namespace bough {

/// The property of a run that is an interval, made by subtract(): how many
/// nanoseconds after the run's start the interval begins.
inline constexpr char IntervalStart[] = "interval start";

/// Zero for a run that is whole.
inline std::int64_t intervalStart(const Run &run) {
  auto found = run.properties.find(IntervalStart);
  return found == run.properties.end()
             ? 0
             : std::max(std::strtoll(found->second.c_str(), nullptr, 10), 0LL);
}

} // namespace bough

#endif
