// A program can label its work with `bough_tag`. In a profile that keeps tags
// apart, the stacks of such work begin with a placeholder, `[tag NAME]`, which
// filter() leaves in place.

#ifndef BOUGH_TRANSFORM_TAGS_H
#define BOUGH_TRANSFORM_TAGS_H

#include "bough/Profile.h"

namespace bough {

/// Returns the names of the profile's tags, in alphabetical order.
std::vector<std::string> tagsOf(const Profile &profile);

/// Takes the tags' placeholders off their stacks, which sums the work of all
/// tags.
Profile sumTags(const Profile &profile);

/// Keeps only the work under one tag, without its placeholder. Throws if there
/// is no such tag, and says which there are.
Profile withTag(const Profile &profile, const std::string &tag);

} // namespace bough

#endif
