#ifndef BOUGH_REPORT_TAGS_H
#define BOUGH_REPORT_TAGS_H

#include "Parts.h"
#include "bough/Profile.h"

namespace bough::report {

/// The `count` heaviest tags of a profile that keeps them apart, in order of
/// name.
std::vector<std::string> heaviestTags(const Profile &tagged, std::size_t count);

/// The work under each of `tags`, which is none if `tagged` has no such tag.
std::vector<Profile> workUnder(const Profile &tagged,
                               std::span<const std::string> tags);

/// Adds the part `tags/NAME`, with the totals of what workUnder() returned.
void addTagTotals(Parts &parts, const std::string &name,
                  std::span<const Profile> work);

} // namespace bough::report

#endif
