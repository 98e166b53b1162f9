// The first step of a view.

#ifndef BOUGH_VIEWS_ASKING_H
#define BOUGH_VIEWS_ASKING_H

#include "bough/views/View.h"

namespace bough::views {

/// What a view needs of its input.
struct Needs {
  /// A metric that it cannot do without, and shows unless another is named.
  const Metric *metric = nullptr;
  /// What becomes of system frames unless the selection says.
  SystemFrames system = View::UsualSystem;
  bool threads = false;
};

/// Applies `selection`, after summing the tags unless it asks for them.
/// `system` is what becomes of system frames unless the selection says.
Profile selectPart(const Profile &profile, const Selection &selection,
                   SystemFrames system);

/// Selects a part and a metric, which is how most views begin. Throws if the
/// profile lacks a metric that is needed or named.
View select(const Profile &profile, const Selection &selection,
            const Needs &needs = {});

/// Throws because a view has no rows. The warnings follow `message`, since a
/// filter that matches nothing may be the cause.
[[noreturn]] void throwEmpty(const View &view, std::string message);

/// Appends the warnings of one input among several, each after its `name`.
void addWarnings(std::vector<std::string> &warnings, const Metadata &metadata,
                 const std::string &name);

/// A self value, or zero if the profile does not have `metric`.
inline Value selfOrZero(const Profile &profile, MetricId metric,
                        ContextId context) {
  return metric ? profile.self(metric)[context] : 0;
}

/// The metrics that views show together, in the column of calls.
inline std::vector<MetricId> callMetrics(const Profile &profile) {
  std::vector<MetricId> found;
  for (const Metric *metric : {&metrics::Calls, &metrics::LibraryCalls})
    if (MetricId id = profile.findMetric(metric->name))
      found.push_back(id);
  return found;
}

} // namespace bough::views

#endif
