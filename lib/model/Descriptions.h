#ifndef BOUGH_MODEL_DESCRIPTIONS_H
#define BOUGH_MODEL_DESCRIPTIONS_H

#include "bough/Metrics.h"

#include <span>

namespace bough {

/// The description of a metric that its source has not described. `all` are the
/// metrics of its profile.
MetricDescription usualDescription(const Metric &metric,
                                   std::span<const Metric> all);

/// `description`, with the notation that the unit of `metric` calls for if it
/// names none.
MetricDescription withNotation(MetricDescription description,
                               const Metric &metric);

/// What holds for a sum of values of both kinds, in either order.
MetricDescription weakerOf(const MetricDescription &a,
                           const MetricDescription &b);

/// Describes a total that was estimated from the samples which the metric
/// `sampleCount` counts.
inline MetricDescription sampledBy(const Metric &sampleCount) {
  return {.accuracy = MetricDescription::Accuracy::Sampled,
          .sampleCount = sampleCount.name};
}

/// The description in Metrics.def, or the default for any other name.
MetricDescription builtInDescription(std::string_view name);

/// Says what a user has to do to have a metric measured, as the end of a
/// sentence. Returns nothing unless Bough measures the metric on request.
std::string howToMeasure(std::string_view metric);

/// The place of a metric in Metrics.def. All others come after those.
std::size_t builtInOrder(std::string_view name);

/// The names of the metrics that count operations, after "ops-".
inline constexpr const char *OperationClasses[] = {
    "integer", "floating", "load", "store", "branch", "call", "atomic"};

} // namespace bough

#endif
