#ifndef BOUGH_COMPARE_BASELINE_H
#define BOUGH_COMPARE_BASELINE_H

#include "bough/Check.h"

namespace bough {

/// Like makeBaseline(profile), but also keeps `metric` if that is exact.
Profile makeBaseline(const Profile &profile, std::string_view metric);

} // namespace bough

#endif
