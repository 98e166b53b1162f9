#ifndef BOUGH_COMPARE_REPEATS_H
#define BOUGH_COMPARE_REPEATS_H

#include "bough/Profile.h"

namespace bough {

/// Whether a profile has runs, and all have one command and the same
/// parameters.
bool areRepeats(const Metadata &metadata);

/// Returns how many repeats of one run a profile sums, which is one if its runs
/// differ. The parts and threads that Callgrind writes for one process together
/// count as one repeat.
std::size_t countRepeats(const Metadata &metadata);

/// Returns a profile for each repeat if their threads tell the repeats apart,
/// and otherwise just the whole profile.
std::vector<Profile> splitRepeats(const Profile &profile);

/// How many standard errors two means may lie apart by chance, 99 times in 100.
double criticalT(std::size_t degreesOfFreedom);

} // namespace bough

#endif
