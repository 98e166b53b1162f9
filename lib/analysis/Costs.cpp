#include "bough/Costs.h"

#include "analysis/Outermost.h"
#include "bough/CallGraph.h"
#include "bough/Traversal.h"

#include <algorithm>
#include <queue>

namespace bough {
namespace {

/// For each frame its group, which is named by one of its frames.
using Grouping = Column<FrameId, FrameId>;

Column<FrameId, Cost> sumByGroup(const Profile &profile, MetricId metric,
                                 const Column<ContextId, Value> &self,
                                 const Grouping &groupOf) {
  Column<ContextId, Value> inclusive = profile.inclusive(metric);
  Column<FrameId, Cost> costs(profile.frames().size());
  Outermost outermost(profile);
  for (ContextId context : profile.contexts()) {
    FrameId group = groupOf[profile.frameId(context)];
    costs[group].self += self[context];
    if (outermost.enter(group.index, context))
      costs[group].inclusive += inclusive[context];
  }
  if (profile.hasContexts())
    return costs;

  // A call graph cannot tell how often a stack passes through a group. All that
  // is certain is that the group costs at least as much as its heaviest
  // function.
  CallGraph graph(profile, metric);
  for (FrameId function : graph.functions()) {
    Value &group = costs[groupOf[function]].inclusive;
    group = std::max(group, graph.cost(function).inclusive);
  }
  return costs;
}

} // namespace

Column<FrameId, Cost> functionCosts(const Profile &profile, MetricId metric) {
  Grouping groupOf;
  for (FrameId frame : profile.frames().ids())
    groupOf.push_back(functionOf(profile, frame));
  return sumByGroup(profile, metric, profile.selfCost(metric), groupOf);
}

Column<FrameId, Cost> frameCosts(const Profile &profile, MetricId metric) {
  IdRange<FrameId> frames = profile.frames().ids();
  return sumByGroup(profile, metric, profile.self(metric),
                    Grouping(frames.begin(), frames.end()));
}

std::map<std::string, Cost>
groupCosts(const Profile &profile, MetricId metric,
           const std::function<std::string(const Frame &)> &groupOf) {
  std::map<std::string, FrameId> groups;
  Grouping grouping;
  for (FrameId frame : profile.frames().ids()) {
    const Frame &function = profile.frames()[functionOf(profile, frame)];
    grouping.push_back(groups.emplace(groupOf(function), frame).first->second);
  }
  Column<FrameId, Cost> costs =
      sumByGroup(profile, metric, profile.selfCost(metric), grouping);
  std::map<std::string, Cost> result;
  for (const auto &[name, group] : groups)
    result.emplace(name, costs[group]);
  return result;
}

std::vector<ContextId> heaviestContexts(const Profile &profile, MetricId metric,
                                        std::size_t count) {
  // Many contexts have no sample and so weigh the same. Of those, the ones with
  // more calls come first.
  Column<ContextId, Value> weight = profile.inclusive(metric), calls;
  if (MetricId id = profile.findMetric(metrics::Calls.name))
    calls = profile.inclusive(id);
  auto rank = [&](ContextId context) {
    return std::tuple(std::abs(weight[context]),
                      calls.empty() ? 0 : calls[context], ~context.index);
  };
  auto lighter = [&](ContextId a, ContextId b) { return rank(a) < rank(b); };
  std::priority_queue<ContextId, std::vector<ContextId>, decltype(lighter)>
      frontier(lighter);

  std::vector<ContextId> chosen;
  for (ContextId context = Root; chosen.size() < count;) {
    for (ContextId child : Children(profile, context))
      frontier.push(child);
    if (frontier.empty())
      break;
    context = chosen.emplace_back(frontier.top());
    frontier.pop();
  }
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

std::vector<ContextId> hotPath(const Profile &profile, MetricId metric) {
  Column<ContextId, Value> self = profile.selfCost(metric),
                           inclusive = profile.inclusive(metric);
  std::vector<ContextId> path;
  for (ContextId context = Root;; path.push_back(context)) {
    ContextId heaviest;
    for (ContextId child : Children(profile, context))
      if (!heaviest || inclusive[child] > inclusive[heaviest])
        heaviest = child;
    if (!heaviest || inclusive[heaviest] <= 0 ||
        inclusive[heaviest] < self[context])
      return path;
    context = heaviest;
  }
}

} // namespace bough
