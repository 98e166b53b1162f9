#ifndef BOUGH_TRANSFORM_UNITS_H
#define BOUGH_TRANSFORM_UNITS_H

#include "bough/Profile.h"

namespace bough {

/// The profiles as they are, except that if the `samples` of any have
/// fractions, then all count theirs in billionths and so can be compared.
std::vector<Profile> inCommonUnits(std::span<const Profile> profiles);

} // namespace bough

#endif
