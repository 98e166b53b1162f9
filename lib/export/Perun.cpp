// A profile that `perun add` takes, with a resource for each context that has a
// cost. It names `kperf` as its collector, since Perun's report sums up traces
// for no other.

#include "bough/Merge.h"
#include "bough/Names.h"
#include "bough/Traversal.h"
#include "export/Exporting.h"
#include "export/Writers.h"
#include "support/JsonWriter.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough {

/// Perun compares the profiles that have one command, collector and list of
/// postprocessors, so the metric and its unit pose as a postprocessor. That
/// also keeps the list from being empty, which Perun's index would read back as
/// one empty name and then match with nothing. The index splits names at
/// blanks.
static void writePostprocessor(const Metric &metric, JsonWriter &json) {
  std::string name = "bough-" + metric.name;
  if (metric.unit != "count")
    name += '-' + metric.unit;
  std::ranges::replace(name, ' ', '_');
  json.object([&] {
    json.field("name", name);
    json.key("params").object([] {});
  });
}

static void writeDescription(const Profile &profile, const Metric &metric,
                             JsonWriter &json) {
  const std::vector<Run> &runs = profile.metadata().runs;
  Run run = runs.empty() ? Run() : runs.front();
  if (run.command.empty())
    run.command.emplace_back();
  const char *type = metric.unit == "bytes" ? "memory" : "time";

  json.field("origin", run.commit);
  json.key("header").object([&] {
    json.field("type", type);
    json.field("cmd", run.command.front());
    json.field("workload", join(std::span(run.command).subspan(1), " "));
    json.key("units").object([&] { json.field(type, metric.unit); });
  });
  json.key("machine").object([&] { json.field("host", run.host); });
  json.key("collector_info").object([&] {
    json.field("name", "kperf");
    json.key("params").object([&] { json.field("bough_metric", metric.name); });
  });
  json.key("postprocessors").array([&] { writePostprocessor(metric, json); });
  json.key("models").array([] {});
}

void writePerun(const Profile &threaded, const WriteOptions &options,
                std::ostream &out) {
  threaded.requireContexts("Perun");
  Profile profile = sumThreads(threaded);
  MetricId metric = chosenMetric(profile, options);
  Column<ContextId, Value> self = profile.selfCost(metric);
  Column<FrameId, std::string> names = exportedNames(profile);
  // Perun's report cuts a name at `#`, and fails on what follows.
  for (std::string &name : names)
    std::ranges::replace(name, '#', '_');

  std::vector<ContextId> listed;
  for (ContextId context : profile.contexts())
    if (self[context] != 0)
      listed.push_back(context);
  // One profile without resources stops Perun's check of all at its commit.
  if (listed.empty() && profile.size() > 1)
    listed.push_back(*profile.contexts().begin());

  JsonWriter json(out);
  auto forEachResource = [&](auto describe) {
    std::map<std::string_view, std::size_t> uses;
    for (ContextId context : listed) {
      const std::string &uid = names[profile.frameId(context)];
      json.key(fmt::format("{}#{}", uid, uses[uid]++)).object([&] {
        describe(context);
      });
    }
  };
  auto describeType = [&](ContextId context) {
    std::vector<FrameId> trace;
    for (ContextId caller : PathToRoot(profile, profile.parent(context)))
      trace.push_back(profile.frameId(caller));
    json.field("uid", names[profile.frameId(context)]);
    json.objects("trace", std::vector(trace.rbegin(), trace.rend()),
                 [&](FrameId frame) { json.field("func", names[frame]); });
  };
  auto describeAmount = [&](ContextId context) {
    json.key("amount").array([&] { json.value(self[context]); });
  };
  json.object([&] {
    writeDescription(profile, profile.metrics()[metric], json);
    json.key("resource_type_map").object([&] {
      forEachResource(describeType);
    });
    json.key("resources").object([&] { forEachResource(describeAmount); });
  });
}

} // namespace bough
