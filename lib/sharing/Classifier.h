// Names the parallel pattern of some traffic, by one logistic regression for
// each pattern against the rest. training/ has what fits them.

#ifndef BOUGH_SHARING_CLASSIFIER_H
#define BOUGH_SHARING_CLASSIFIER_H

#include "bough/Parallelism.h"
#include "sharing/Features.h"

#include <array>

namespace bough::sharing {

inline constexpr std::array<std::string_view, 8> Patterns = {
    "structured-grid", "linear-algebra", "spectral",  "n-body",
    "master-worker",   "pipeline",       "reduction", "independent"};

/// A feature's weight for each of `Patterns`.
using Weights = std::array<double, Patterns.size()>;

/// `model` has a row for each feature, and then one of constants.
Verdict classify(const Traffic &traffic, std::size_t threads,
                 std::span<const Weights> model);
/// With the model that is shipped.
Verdict classify(const Traffic &traffic, std::size_t threads);

} // namespace bough::sharing

#endif
