#ifndef BOUGH_REPORT_LISTINGS_H
#define BOUGH_REPORT_LISTINGS_H

#include "Parts.h"
#include "bough/Profile.h"

namespace bough::report {

/// The files and lines that other parts of the page refer to.
using Mentions = std::set<std::pair<std::string, std::uint32_t>>;

/// Adds the part `source`, if any file can be read. It has the text around each
/// line that has a cost, makes a call, begins one of the user's functions or
/// loops, or is mentioned. The heaviest files come first, and those that the
/// page has no room for are counted. The small part `lines` says which lines it
/// has, so that the page links to no others.
void addListings(Parts &parts, const Profile &profile,
                 const Mentions &mentions);

} // namespace bough::report

#endif
