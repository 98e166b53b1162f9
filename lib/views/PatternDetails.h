#ifndef BOUGH_VIEWS_PATTERNDETAILS_H
#define BOUGH_VIEWS_PATTERNDETAILS_H

#include "bough/views/Patterns.h"

namespace bough::views {

/// What `bough patterns` prints, which is a little more than its JSON holds.
struct PatternDetails : Patterns {
  /// Whether the threads are known to form no pipeline and to have no master.
  bool isUnstructured = false;
};

PatternDetails patternDetails(const Profile &profile,
                              const Selection &selection);

} // namespace bough::views

#endif
