// Whether two profiles say enough to be judged.

#ifndef BOUGH_COMPARE_EVIDENCE_H
#define BOUGH_COMPARE_EVIDENCE_H

#include "bough/Diff.h"

namespace bough {

/// Why the work of some run is not all in a profile. Empty if it is.
std::string whyIncomplete(const Metadata &metadata);

/// Throws if the new run failed in a way that the old one did not.
void requireSameEnding(const Diff &diff);

/// Whether some contexts found no room, and are known only by caller and
/// callee.
bool hasCollapsed(const Profile &profile);

/// Whether a recursion had too many contexts, and has one for each function.
bool hasMergedRecursion(const Profile &profile);

/// Makes each function a child of Root, with its loops below it, and one child
/// of all system frames. What is left does not depend on which contexts
/// collapsed.
Profile byFunction(const Profile &profile);

/// A sentence for each of the compiler and its flags that differs between the
/// two sides, as far as both say what theirs were.
std::vector<std::string> compareBuilds(const Metadata &before,
                                       const Metadata &after);

} // namespace bough

#endif
