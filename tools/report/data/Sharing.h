#ifndef BOUGH_REPORT_SHARING_H
#define BOUGH_REPORT_SHARING_H

#include "Listings.h"

namespace bough::report {

/// Adds the part `sharing`, if the profile has any: the matrix and pattern of
/// the program and of each loop. Threads have to be summed.
void addSharing(Parts &parts, const Profile &profile, Mentions &mentions);

} // namespace bough::report

#endif
