// What the views of sharing and of patterns have in common.

#ifndef BOUGH_VIEWS_SHAREDDATA_H
#define BOUGH_VIEWS_SHAREDDATA_H

#include "bough/views/Sharing.h"
#include "sharing/Traffic.h"
#include "views/Json.h"

namespace bough::views {

/// Fills in `view`, and returns all that is known of its traffic.
bough::sharing::Sharing selectSharing(const Profile &profile,
                                      const Selection &selection,
                                      SharingSummary &view);

void writeSummary(Json &json, const SharingSummary &view);

} // namespace bough::views

#endif
