// Whether two profiles say enough to be judged.

#ifndef BOUGH_COMPARE_EVIDENCE_H
#define BOUGH_COMPARE_EVIDENCE_H

#include "bough/Diff.h"

namespace bough {

/// Says why the work of some run is missing from a profile. Returns nothing if
/// the profile is complete.
std::string whyIncomplete(const Metadata &metadata);

/// Throws if the new run failed in a way that the old one did not.
void requireSameEnding(const Diff &diff);

/// Whether some contexts found no room, and are known only by caller and
/// callee.
bool hasCollapsed(const Profile &profile);

/// Whether a recursion had too many contexts, and has one for each function.
bool hasMergedRecursion(const Profile &profile);

/// Makes each function a child of Root, with its loops below it. All system
/// frames together become one further child. The result does not depend on
/// which contexts collapsed.
Profile byFunction(const Profile &profile);

/// Returns a sentence if the two sides were built by different compilers, and
/// one if they were built with different flags. What either side has not
/// recorded is not compared.
std::vector<std::string> compareBuilds(const Metadata &before,
                                       const Metadata &after);

} // namespace bough

#endif
