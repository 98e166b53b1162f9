// What the classifier sees: each feature is a reason for or against some
// patterns, worked out from the measures.

#ifndef BOUGH_SHARING_FEATURES_H
#define BOUGH_SHARING_FEATURES_H

#include "sharing/Measures.h"

namespace bough::sharing {

struct Feature {
  std::string_view name;
  double value; ///< From 0 to 1.
};

/// Each gives always the same features in the same order.
std::vector<Feature> featuresOf(const Measures &program);
std::vector<Feature> featuresOf(const Measures &part, const Measures &program);

} // namespace bough::sharing

#endif
