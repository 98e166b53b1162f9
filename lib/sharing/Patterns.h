#ifndef BOUGH_SHARING_PATTERNS_H
#define BOUGH_SHARING_PATTERNS_H

#include "sharing/Classifier.h"
#include "sharing/Structure.h"

namespace bough::sharing {

struct LoopPattern {
  FrameId loop;
  Value bytes = 0; ///< Inclusive, over all its contexts.
  Verdict verdict;
};

struct Findings {
  Verdict program;
  std::optional<Pipeline> pipeline;
  std::optional<MasterWorker> masterWorker;
  /// Those with a twentieth of the traffic or more, heaviest first.
  std::vector<LoopPattern> loops;
};

/// The inclusive traffic of each loop that has any, over all its contexts.
std::map<FrameId, Traffic> trafficByLoop(const Profile &profile,
                                         const Sharing &sharing);

/// Finds nothing if `sharing` has a limitation().
Findings findPatterns(const Profile &profile, const Sharing &sharing);

} // namespace bough::sharing

#endif
