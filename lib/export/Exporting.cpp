#include "export/Exporting.h"

#include "support/Text.h"

#include <fmt/format.h>

namespace bough {

MetricId chosenMetric(const Profile &profile, const WriteOptions &options) {
  if (profile.metrics().empty())
    throw Error("the profile holds no measurements");
  return options.metric ? options.metric : profile.defaultMetric();
}

std::vector<MetricId> allMetrics(const Profile &profile,
                                 const WriteOptions &options) {
  std::vector all{chosenMetric(profile, options)};
  for (MetricId metric : profile.metrics().ids())
    if (metric != all.front())
      all.push_back(metric);
  return all;
}

Column<ContextId, Value> layOut(const Profile &profile, MetricId metric,
                                std::string_view purpose) {
  Column<ContextId, Value> inclusive = profile.inclusive(metric);
  Column<ContextId, Value> start(profile.size()), next(profile.size());
  for (ContextId context : profile.contexts()) {
    if (profile.self(metric)[context] < 0)
      throw Error(fmt::format("{} cannot show the negative values of {}",
                              purpose, profile.metrics()[metric].name));
    start[context] = next[context] = next[profile.parent(context)];
    next[profile.parent(context)] += inclusive[context];
  }
  return start;
}

std::string commandOf(const Profile &profile) {
  const std::vector<Run> &runs = profile.metadata().runs;
  return runs.empty() ? "" : join(runs.front().command, " ");
}

} // namespace bough
