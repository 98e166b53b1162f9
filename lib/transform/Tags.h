// A program can label its work with `bough_tag`. In a profile that keeps tags
// apart, the stacks of such work begin with a placeholder, `[tag NAME]`, which
// filter() leaves in place.

#ifndef BOUGH_TRANSFORM_TAGS_H
#define BOUGH_TRANSFORM_TAGS_H

#include "bough/Filter.h"

namespace bough {

/// Takes the tags' placeholders off their stacks, which sums the work of all
/// tags.
Profile sumTags(const Profile &profile);

} // namespace bough

#endif
