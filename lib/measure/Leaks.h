#ifndef BOUGH_MEASURE_LEAKS_H
#define BOUGH_MEASURE_LEAKS_H

#include "bough/Profile.h"

namespace bough {

/// What one context allocated and no one has freed, reachable or not.
struct Held {
  ContextId context;
  Value bytes = 0, blocks = 0;
};

/// The most bytes first.
struct Leaks {
  std::vector<Held> program;
  /// What the C and C++ runtimes keep for themselves, such as streams' buffers.
  std::vector<Held> runtime;
};

Leaks findLeaks(const Profile &profile);

} // namespace bough

#endif
