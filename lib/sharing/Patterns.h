#ifndef BOUGH_SHARING_PATTERNS_H
#define BOUGH_SHARING_PATTERNS_H

#include "sharing/Classifier.h"
#include "sharing/Structure.h"

namespace bough::sharing {

/// The inclusive traffic of each loop that has any, over all its contexts.
std::map<FrameId, Traffic> trafficByLoop(const Profile &profile,
                                         const Sharing &sharing);

/// Finds nothing if `sharing` has a limitation().
Findings findPatterns(const Profile &profile, const Sharing &sharing);

} // namespace bough::sharing

#endif
