#ifndef BOUGH_REPORT_BOTTOMUP_H
#define BOUGH_REPORT_BOTTOMUP_H

#include "FrameTable.h"

namespace bough::report {

/// Writes the tree of reversed stacks, in the form of an Outline. The whole of
/// it can be quadratic in the size of the profile, so it is grown from its
/// heaviest nodes until it has `room` of them.
void writeBottomUp(JsonWriter &json, const Profile &profile, FrameTable &frames,
                   std::size_t room);

} // namespace bough::report

#endif
