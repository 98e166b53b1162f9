#include "bough/views/CallSites.h"

#include "analysis/Outermost.h"
#include "bough/CallGraph.h"
#include "sidedata/CallSites.h"

#include <algorithm>

namespace bough::views {
namespace {

using Edge = std::pair<FrameId, FrameId>;
using Line = std::pair<std::string, std::uint32_t>;
using Sites = std::map<Line, CallSite>;

/// Wide, as the weights of side data have no bound on their sum.
using Sum = __int128;

Value sumOf(const Sites &sites, Value CallSite::*field) {
  Sum sum = 0;
  for (const auto &[line, site] : sites)
    sum += site.*field;
  return static_cast<Value>(std::min<Sum>(sum, INT64_MAX));
}

void addTo(Value &sum, Value more) {
  sum = static_cast<Value>(std::min<Sum>(Sum{sum} + more, INT64_MAX));
}

/// Makes the costs of one context's sites add up to its inclusive cost. They
/// count as measured if they miss that by no more than `tolerance`.
void settleCosts(Sites &sites, Value inclusive, Value tolerance) {
  const Value measured = sumOf(sites, &CallSite::cost);
  if (measured == inclusive)
    return;
  // Cost that is missing is shared out in proportion to the calls. An excess is
  // taken off in proportion to the costs.
  const bool byCalls = measured < inclusive && sumOf(sites, &CallSite::calls);
  const auto weight = byCalls ? &CallSite::calls : &CallSite::cost;
  Sum rest = Sum{inclusive} - measured, weights = sumOf(sites, weight);
  const bool estimated =
      sites.size() > 1 && inclusive != 0 && std::max(rest, -rest) > tolerance;
  for (auto &[line, site] : sites) {
    const Value own = site.*weight;
    const Sum share = own < weights ? rest * own / weights : rest;
    site.cost += static_cast<Value>(share);
    site.estimated = estimated;
    rest -= share;
    weights -= own;
  }
}

class Collector {
public:
  Collector(const Profile &profile, MetricId metric)
      : Input(profile), Cost(metric), Graph(profile, metric),
        Inclusive(profile.inclusive(metric)), Counted(profile),
        Folded(profile.size()) {
    const MetricId calls = profile.findMetric(metrics::Calls.name);
    for (const CrossCall &call : profile.crossCalls())
      if (call.metric == calls && call.caller != Root) {
        Folded[call.callee] += call.value;
        const FrameId caller = functionAt(call.caller);
        FoldingCallers[{call.callee, profile.frames()[caller].name}] = caller;
      }
  }

  CallSites collect() && {
    for (ContextId context : Input.contexts())
      if (!Input.frame(context).isScope())
        add(context);
    CallSites result;
    for (const CallGraph::Edge &edge : Graph.edges()) {
      const auto found = Found.find({edge.caller, edge.callee});
      if (found == Found.end())
        continue;
      Sites &sites = found->second;
      const Value calls = edge.calls - sumOf(sites, &CallSite::calls),
                  cost = edge.cost - sumOf(sites, &CallSite::cost);
      if (calls > 0 || cost > 0) {
        addTo(sites[{}].calls, std::max<Value>(calls, 0));
        addTo(sites[{}].cost, std::max<Value>(cost, 0));
      }
      std::vector<CallSite> &sorted = result[found->first];
      for (auto &[line, site] : sites) {
        std::tie(site.file, site.line) = line;
        sorted.push_back(site);
      }
      std::ranges::stable_sort(sorted, std::greater(), [](const CallSite &it) {
        return std::pair(it.cost, it.calls);
      });
    }
    return result;
  }

private:
  FrameId functionAt(ContextId context) const {
    return functionOf(Input, Input.frameId(context));
  }

  void add(ContextId context) {
    const FrameId callee = Input.frameId(context);
    Sites own;
    for (const auto &[on, row, weight] :
         side::read<side::CallingLine>(Input.attachments(context))) {
      const Line line{row.file, row.line};
      if (row.foldedFrom.empty()) {
        if (row.metric.empty())
          addTo(own[line].calls, weight);
        else if (row.metric == Input.metrics()[Cost].name)
          addTo(own[line].cost, weight);
      } else if (const auto caller =
                     FoldingCallers.find({context, row.foldedFrom});
                 caller != FoldingCallers.end()) {
        addTo(Found[{caller->second, callee}][line].calls, weight);
      }
    }
    if (Input.parent(context) == Root)
      return;

    const Edge edge{functionAt(Input.parent(context)), callee};
    const std::size_t index =
        EdgeIndexes.try_emplace(edge, EdgeIndexes.size()).first->second;
    // As in the call graph, a stack that holds an edge twice counts once.
    const bool hasCost = Counted.enter(index, context);
    if (own.empty())
      return;
    if (const Value unknown =
            callsFromParent(context) - sumOf(own, &CallSite::calls);
        unknown > 0)
      addTo(own[{}].calls, unknown);
    // A few samples fall in code that the optimizer has moved, and find no
    // line. So a sampled cost counts as measured if it is within 2%.
    const bool isSampled = Input.description(Cost).accuracy ==
                           MetricDescription::Accuracy::Sampled;
    const Value inclusive = hasCost ? Inclusive[context] : 0;
    settleCosts(own, inclusive, isSampled ? inclusive / 50 : 0);
    for (const auto &[line, site] : own) {
      CallSite &sum = Found[edge][line];
      addTo(sum.calls, site.calls);
      addTo(sum.cost, site.cost);
      sum.estimated |= site.estimated;
    }
  }

  Value callsFromParent(ContextId context) const {
    const MetricId calls = Input.findMetric(metrics::Calls.name);
    return calls ? Input.self(calls)[context] - Folded[context] : 0;
  }

  const Profile &Input;
  MetricId Cost;
  CallGraph Graph;
  Column<ContextId, Value> Inclusive;
  Outermost Counted;
  /// The calls of each context that did not come from its parent.
  Column<ContextId, Value> Folded;
  std::map<std::pair<ContextId, std::string>, FrameId> FoldingCallers;
  std::map<Edge, std::size_t> EdgeIndexes;
  std::map<Edge, Sites> Found;
};

} // namespace

CallSites callSites(const Profile &profile, MetricId metric) {
  if (!profile.hasContexts() || profile.attachments().empty())
    return {};
  return Collector(profile, metric).collect();
}

} // namespace bough::views
