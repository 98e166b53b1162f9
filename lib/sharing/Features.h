// What the classifier sees: each feature is a reason for or against some
// patterns, worked out from the statistics.

#ifndef BOUGH_SHARING_FEATURES_H
#define BOUGH_SHARING_FEATURES_H

#include "sharing/Statistics.h"

namespace bough::sharing {

struct Feature {
  std::string_view name;
  double value; ///< From 0 to 1.
};

/// Return the features of a whole program, and of a part of one. Each function
/// always gives the same features in the same order, which is that of the rows
/// in Model.inc.
std::vector<Feature> featuresOf(const Statistics &program);
std::vector<Feature> featuresOf(const Statistics &part,
                                const Statistics &program);

} // namespace bough::sharing

#endif
