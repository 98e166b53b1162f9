#include "bough/Prune.h"

#include "bough/CallGraph.h"
#include "model/Placeholders.h"
#include "transform/Copier.h"

#include <algorithm>

namespace bough {
namespace {

/// The limits of a Pruning that a node can be held against on its own.
class Limits {
public:
  Limits(const Profile &profile, const Pruning &pruning)
      : metric(pruning.metric ? pruning.metric : profile.defaultMetric()),
        Options(pruning), Total(metric ? std::abs(profile.total(metric)) : 0) {}

  bool admit(const Frame &frame, Value inclusive, std::size_t depth) const {
    Value weight = std::abs(inclusive);
    // Dividing keeps 7 of 100 at exactly 7%, which multiplying does not.
    return weight >= Options.minValue &&
           (Total == 0 || double(weight) / Total >= Options.minShare) &&
           (Options.maxDepth == 0 || depth <= Options.maxDepth) &&
           !(Options.remove && Options.remove(frame, inclusive));
  }

  const MetricId metric;

private:
  const Pruning &Options;
  Value Total;
};

Profile keepOnly(const Profile &profile,
                 const std::function<bool(ContextId)> &stays) {
  Builder builder;
  Copier copier(profile, builder);
  for (ContextId context : profile.contexts())
    if (stays(context))
      copier.keep(context);
    else
      copier.pool(context, placeholders::Pruned);
  copier.copyValues();
  return std::move(builder).finish();
}

} // namespace

Profile prune(const Profile &profile, const Pruning &pruning) {
  if (!profile.hasContexts())
    return pruneFunctions(profile, pruning);
  Limits limits(profile, pruning);
  if (!limits.metric)
    return profile;

  Column<ContextId, char> stays(profile.size(), pruning.maxNodes == 0);
  for (ContextId context :
       heaviestContexts(profile, limits.metric, pruning.maxNodes))
    stays[context] = true;
  stays[Root] = true;

  Column<ContextId, Value> inclusive = profile.inclusive(limits.metric);
  Column<ContextId, std::uint32_t> depth(profile.size());
  return keepOnly(profile, [&](ContextId context) {
    ContextId parent = profile.parent(context);
    depth[context] = depth[parent] + 1;
    return stays[context] = stays[context] && stays[parent] &&
                            limits.admit(profile.frame(context),
                                         inclusive[context], depth[context]);
  });
}

Profile pruneFunctions(const Profile &profile, const Pruning &pruning) {
  Limits limits(profile, pruning);
  if (!limits.metric)
    return profile;

  CallGraph graph(profile, limits.metric);
  Column<FrameId, std::uint32_t> depth(graph.size());
  std::vector<FrameId> admitted;
  GraphWalk walk(graph, Search::BreadthFirst);
  for (FrameId function : walk) {
    depth[function] = 1 + (walk.reachedFrom() ? depth[walk.reachedFrom()] : 0);
    if (limits.admit(profile.frames()[function], graph.cost(function).inclusive,
                     depth[function]))
      admitted.push_back(function);
  }
  if (pruning.maxNodes > 0 && admitted.size() > pruning.maxNodes) {
    std::ranges::stable_sort(admitted, std::greater(), [&](FrameId function) {
      return std::abs(graph.cost(function).inclusive);
    });
    admitted.resize(pruning.maxNodes);
  }

  Column<FrameId, char> stays(graph.size());
  for (FrameId function : admitted)
    stays[function] = true;
  return keepOnly(profile, [&](ContextId context) {
    return stays[functionOf(profile, profile.frameId(context))];
  });
}

} // namespace bough
