#ifndef BOUGH_MEASURE_LATENCY_H
#define BOUGH_MEASURE_LATENCY_H

#include "bough/Profile.h"

namespace bough {

/// How long the timed calls of one context took, callees included.
struct Latency {
  ContextId context;
  Value calls = 0, total = 0;
  Value least = 0, most = 0;
  /// These come from a histogram, and are within an eighth of the truth.
  Value median = 0, p90 = 0, p99 = 0;
};

/// The greatest total first.
std::vector<Latency> latencies(const Profile &profile);

} // namespace bough

#endif
