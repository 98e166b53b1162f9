#ifndef BOUGH_SHARING_PATTERNS_H
#define BOUGH_SHARING_PATTERNS_H

#include "bough/Parallelism.h"
#include "sharing/Scopes.h"

namespace bough::sharing {

/// Whether a function or a loop has enough traffic or work to be judged.
bool isWorthJudging(const Scope &part, const Scopes &scopes);

/// Finds nothing if `sharing` has a limitation().
Findings findPatterns(const Profile &profile, const Sharing &sharing);

/// Whether the traffic is known to have neither the shape of a pipeline nor
/// that of a master and its workers. findPatterns() may report neither
/// although the traffic has such a shape, because other patterns can have it
/// too.
bool isUnstructured(const Sharing &sharing);

} // namespace bough::sharing

#endif
