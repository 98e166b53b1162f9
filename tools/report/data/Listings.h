#ifndef BOUGH_REPORT_LISTINGS_H
#define BOUGH_REPORT_LISTINGS_H

#include "Parts.h"
#include "bough/Profile.h"

namespace bough::report {

/// Adds the part `source`, if any file can be read: the text around each line
/// that has a cost or begins one of the user's functions or loops. The heaviest
/// files come first, and those that the page has no room for are counted.
void addListings(Parts &parts, const Profile &profile);

} // namespace bough::report

#endif
