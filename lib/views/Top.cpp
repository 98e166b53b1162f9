#include "bough/views/Top.h"

#include "bough/Names.h"
#include "bough/Traversal.h"
#include "model/Placeholders.h"
#include "support/Text.h"
#include "views/Asking.h"
#include "views/Json.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough::views {
namespace {

using By = TopOptions::By;
using Row = Top::Row;

std::string nounOf(By by) {
  constexpr const char *nouns[] = {"function", "file",   "module", "line",
                                   "symbol",   "region", "thread", "address"};
  return nouns[static_cast<int>(by)];
}

void addFrames(Top &view) {
  const Profile &profile = view.profile;
  bool regions = view.by == By::Region;
  auto costsOf = regions ? frameCosts : functionCosts;
  Column<FrameId, Cost> costs = costsOf(profile, view.metric);
  Column<FrameId, Value> calls(costs.size());
  for (MetricId metric : callMetrics(profile)) {
    const Column<FrameId, Cost> counts = costsOf(profile, metric);
    for (FrameId id : calls.ids())
      calls[id] += counts[id].self;
  }
  for (FrameId id : profile.frames().ids())
    if (const Frame &frame = profile.frames()[id];
        regions ? frame.kind == FrameKind::Region : !frame.owner)
      view.rows.push_back({id, "", costs[id], calls[id]});
}

std::string nameOfModule(std::string_view path) {
  if (path == placeholders::Kernel)
    return std::string(path);
  return path.empty() ? "[unknown]" : fmt::format("[{}]", baseName(path));
}

void addGroups(Top &view, std::string Frame::*field) {
  auto groupOf = [&](const Frame &frame) -> std::string {
    if (!(frame.*field).empty())
      return frame.*field;
    if (frame.isLibraryFunction())
      return nameOfModule(frame.module);
    return frame.kind == FrameKind::Function ? "[unknown]" : fullName(frame);
  };
  std::map<std::string, Value> calls;
  for (MetricId metric : callMetrics(view.profile))
    for (const auto &[name, count] : groupCosts(view.profile, metric, groupOf))
      calls[name] += count.self;
  for (const auto &[name, cost] :
       groupCosts(view.profile, view.metric, groupOf))
    view.rows.push_back({{}, name, cost, calls[name]});
}

void addThreads(Top &view) {
  const Profile &profile = view.profile;
  Column<ContextId, Value> cost = profile.inclusive(view.metric),
                           calls(cost.size());
  if (MetricId metric = profile.findMetric(metrics::Calls.name))
    calls = profile.inclusive(metric);
  for (ContextId thread : Children(profile, Root))
    view.rows.push_back({{},
                         profile.frame(thread).name,
                         {cost[thread], cost[thread]},
                         calls[thread]});
}

std::string nameOf(const Location &location, By by) {
  if (by == By::Address && location.address != 0) {
    std::string name = fmt::format("{:#x}", location.address);
    if (!location.module.empty())
      name += ' ' + nameOfModule(location.module);
    if (!location.symbol.empty())
      name += ' ' + shortName({.name = location.symbol});
    if (!location.file.empty())
      name += fmt::format(" {}:{}", baseName(location.file), location.line);
    return name;
  }
  if (by == By::Line && !location.file.empty())
    return location.line == 0
               ? location.file
               : fmt::format("{}:{}", location.file, location.line);
  if (by == By::Symbol && !location.symbol.empty())
    return location.symbol;
  return nameOfModule(location.module);
}

void addLocations(Top &view) {
  const Profile &profile = view.profile;
  std::map<std::string, Value> sums;
  Value unknown = view.total;
  for (const LocatedValue &row : profile.locatedValues())
    if (row.metric == view.metric) {
      sums[nameOf(profile.locations()[row.location], view.by)] += row.value;
      unknown -= row.value;
    }
  if (sums.empty() && view.total != 0)
    throw Error(fmt::format("the profile does not say at which {} its {} "
                            "arose; sampled metrics such as cpu do",
                            nounOf(view.by),
                            profile.metrics()[view.metric].name));
  if (unknown != 0)
    sums["[unknown]"] += unknown;
  if (sums.size() == 1 && sums.contains("[unknown]"))
    view.profile.metadata().warnings.insert(
        fmt::format("the profile does not say at which {} its {} arose",
                    nounOf(view.by), profile.metrics()[view.metric].name));
  for (const auto &[name, sum] : sums)
    view.rows.push_back({{}, name, {sum, sum}});
}

} // namespace

Top top(const Profile &profile, const Selection &selection,
        const TopOptions &options) {
  Selection wanted = selection;
  if (options.by == By::Thread)
    wanted.split = Split::ByThread;
  Top view{select(profile, wanted), options.by};
  if (view.by == By::Function || view.by == By::Region)
    addFrames(view);
  else if (view.by == By::File || view.by == By::Module)
    addGroups(view, view.by == By::File ? &Frame::file : &Frame::module);
  else if (view.by == By::Thread)
    addThreads(view);
  else
    addLocations(view);

  // A placeholder matters only for the metrics that it holds.
  std::erase_if(view.rows, [&](const Row &row) {
    return row.cost == Cost() &&
           (row.frame ? view.profile.frames()[row.frame].name : row.name)
               .starts_with('[');
  });
  using enum TopOptions::Order;
  std::ranges::stable_sort(view.rows, std::greater(), [&](const Row &row) {
    return std::tuple(options.order == Calls ? row.calls : 0,
                      options.order == Inclusive ? row.cost.inclusive : 0,
                      row.cost.self, row.cost.inclusive, row.calls);
  });
  return view;
}

void writeJson(std::ostream &out, const Top &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    json.objects(nounOf(view.by) + (view.by == By::Address ? "es" : "s"),
                 view.rows, [&](const Row &row) {
                   if (row.frame)
                     json.frame(row.frame);
                   else
                     json.field("name", row.name);
                   json.field("self", row.cost.self);
                   json.field("inclusive", row.cost.inclusive);
                   if (row.calls != 0)
                     json.field("calls", row.calls);
                 });
  });
}

} // namespace bough::views
