#include "bough/Profile.h"

#include "model/Checked.h"
#include "model/Descriptions.h"
#include "model/Interval.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace bough {

static detail::Tables rootOnly() {
  detail::Tables tables;
  tables.parent.emplace_back();
  tables.frame.emplace_back();
  return tables;
}

static std::string whyMissing(std::string_view name, const Metadata &metadata) {
  bool isInterval = std::ranges::any_of(metadata.runs, [](const Run &run) {
    return run.properties.contains(run_property::IntervalStart);
  });
  if (isInterval && builtInDescription(name).accumulation ==
                        MetricDescription::Accumulation::Maximum)
    return "; a maximum is not known for an interval";
  std::string remedy = howToMeasure(name);
  return remedy.empty() ? "" : "; to measure it, " + remedy;
}

static bool countsEntries(const MetricDescription &description) {
  return description.subject == MetricDescription::Subject::Entries;
}

Profile::Profile() : Profile(rootOnly(), {}) {}

Profile::Profile(detail::Tables tables, Metadata metadata)
    : Meta(std::move(metadata)) {
  if (tables.descriptions.empty())
    for (const Metric &metric : tables.metrics)
      tables.descriptions.push_back(usualDescription(metric, tables.metrics));
  validate(tables);
  Data = std::make_shared<const detail::Tables>(std::move(tables));
}

void Profile::requireContexts(std::string_view purpose) const {
  if (!hasContexts())
    throw Error(fmt::format("the profile is a call graph and has no contexts "
                            "for {}; top, callers and graph can show it",
                            purpose));
}

MetricId Profile::findMetric(std::string_view name) const {
  for (MetricId metric : metrics().ids())
    if (metrics()[metric].name == name)
      return metric;
  return {};
}

MetricId Profile::metric(std::string_view name) const {
  if (MetricId found = findMetric(name))
    return found;
  std::string known;
  for (const Metric &metric : metrics())
    known += (known.empty() ? "" : ", ") + metric.name;
  throw Error(fmt::format("the profile has no metric \"{}\"; it has {}{}", name,
                          known.empty() ? "none" : known,
                          whyMissing(name, Meta)));
}

MetricId Profile::defaultMetric() const {
  auto isBlank = [&](MetricId metric) {
    return std::all_of(self(metric).begin(), self(metric).end(),
                       [](Value value) { return value == 0; });
  };
  MetricId preferred = findMetric(Meta.preferredMetric);
  if (preferred && !isBlank(preferred))
    return preferred;
  // The time of a run too short to be sampled says nothing about its contexts.
  MetricId samples = findMetric(metrics::Samples.name);
  MetricId calls = findMetric(metrics::Calls.name);
  constexpr Value tooFewSamples = 10;
  if (samples && calls && total(samples) < tooFewSamples && !isBlank(calls))
    return calls;
  for (const Metric *usual :
       {&metrics::Cpu, &metrics::Wall, &metrics::Samples, &metrics::Calls})
    if (MetricId metric = findMetric(usual->name); metric && !isBlank(metric))
      return metric;
  // Prefer a metric in the unit of the one that was wanted. If a heap profile
  // has no bytes in use, for example, the bytes allocated say more than the
  // number of allocations.
  for (MetricId metric : metrics().ids())
    if (preferred && metrics()[metric].unit == metrics()[preferred].unit &&
        !isBlank(metric))
      return metric;
  for (MetricId metric : metrics().ids())
    if (!isBlank(metric))
      return metric;
  return preferred || metrics().empty() ? preferred : MetricId(0);
}

Column<ContextId, Value> Profile::selfCost(MetricId metric) const {
  Column<ContextId, Value> cost = self(metric);
  if (countsEntries(description(metric)))
    for (ContextId context : contexts())
      if (frame(context).isScope())
        cost[context] = 0;
  return cost;
}

Column<ContextId, Value> Profile::inclusive(MetricId metric) const {
  Column<ContextId, Value> sum = selfCost(metric);
  for (ContextId context : contextsBottomUp())
    sum[parent(context)] += sum[context];
  return sum;
}

Value Profile::total(MetricId metric) const {
  auto sum = [](const Column<ContextId, Value> &values) {
    return std::accumulate(values.begin(), values.end(), Value{0});
  };
  return countsEntries(description(metric)) ? sum(selfCost(metric))
                                            : sum(self(metric));
}

std::span<const Attachment> Profile::attachments(ContextId context) const {
  return std::ranges::equal_range(attachments(), context, {},
                                  &Attachment::context);
}

bool operator==(const Profile &a, const Profile &b) {
  return a.Meta == b.Meta && *a.Data == *b.Data;
}

} // namespace bough
