// What the classifier sees of a program or a loop.

#ifndef BOUGH_SHARING_FEATURES_H
#define BOUGH_SHARING_FEATURES_H

#include "sharing/Traffic.h"

namespace bough::sharing {

struct Feature {
  std::string_view name;
  double value; ///< From 0 to 1.
};

/// Always the same features in the same order. They are shares and means, which
/// do not grow with the number of threads, and only the main thread's number
/// matters to them. `traffic` must not be empty.
std::vector<Feature> featuresOf(const Traffic &traffic, std::size_t threads);

} // namespace bough::sharing

#endif
