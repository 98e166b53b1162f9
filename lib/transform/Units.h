#ifndef BOUGH_TRANSFORM_UNITS_H
#define BOUGH_TRANSFORM_UNITS_H

#include "bough/Profile.h"

namespace bough {

/// Returns the profiles in units that can be compared. If the `samples` of any
/// have fractions, all count theirs in billionths. Otherwise they are
/// unchanged.
std::vector<Profile> inCommonUnits(std::span<const Profile> profiles);

} // namespace bough

#endif
