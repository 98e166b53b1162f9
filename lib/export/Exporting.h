// What the writers of other tools' formats have in common.

#ifndef BOUGH_EXPORT_EXPORTING_H
#define BOUGH_EXPORT_EXPORTING_H

#include "bough/Format.h"

namespace bough {

/// The metric that was asked for, or else the default. Throws if there is none.
MetricId chosenMetric(const Profile &profile, const WriteOptions &options);

/// For the formats that hold several: the chosen metric, then the others.
std::vector<MetricId> allMetrics(const Profile &profile,
                                 const WriteOptions &options);

/// Lays all contexts along a line, as in a flame graph, and returns where each
/// begins. Each is as long as its inclusive cost. If a cost is negative, it
/// throws with a message that names `purpose`.
Column<ContextId, Value> layOut(const Profile &profile, MetricId metric,
                                std::string_view purpose);

/// The command of the first run, or nothing.
std::string commandOf(const Profile &profile);

} // namespace bough

#endif
