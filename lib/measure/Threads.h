#ifndef BOUGH_MEASURE_THREADS_H
#define BOUGH_MEASURE_THREADS_H

#include "bough/Profile.h"

namespace bough {

/// Times count from the start of the thread's run.
struct ThreadLife {
  struct Wait {
    std::string kind;
    Value start, nanos;
  };

  ThreadId thread;
  Value start = 0, end = 0; ///< The end of the run, if it has not ended.
  bool ended = false;
  Value waited = 0;
  ContextId routine; ///< Its outermost function; none if it has no context.
  std::vector<Wait> waits; ///< Its last long ones, in order.

  /// Busy over elapsed.
  double utilisation(const Profile &profile) const {
    return end > start ? double(profile.threads()[thread].cpuNanos) /
                             double(end - start)
                       : 0;
  }
};

/// In order of their start.
std::vector<ThreadLife> threadLives(const Profile &profile);

} // namespace bough

#endif
