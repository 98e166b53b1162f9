#ifndef BOUGH_COMPARE_REPEATS_H
#define BOUGH_COMPARE_REPEATS_H

#include "bough/Profile.h"

namespace bough {

/// Whether a profile has runs, and all have one command and the same
/// parameters.
bool areRepeats(const Metadata &metadata);

/// How many repeats of one run a profile sums. One if its runs differ. The
/// parts and threads that Callgrind writes of one process are one repeat
/// together.
std::size_t countRepeats(const Metadata &metadata);

/// A profile for each repeat, if threads tell them apart; or else the whole.
std::vector<Profile> splitRepeats(const Profile &profile);

/// How many standard errors two means may lie apart by chance, 99 times in 100.
double criticalT(std::size_t degreesOfFreedom);

} // namespace bough

#endif
