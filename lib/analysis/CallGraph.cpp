#include "bough/CallGraph.h"

#include "analysis/Components.h"
#include "analysis/Outermost.h"
#include "model/Checked.h"
#include "model/Placeholders.h"
#include "support/Hash.h"

#include <algorithm>
#include <tsl/robin_map.h>

namespace bough {
namespace {

using Edge = CallGraph::Edge;

class EdgeCollector {
public:
  EdgeCollector(const Profile &profile, MetricId metric)
      : Input(profile), Cost(metric),
        Calls(profile.findMetric(metrics::Calls.name)),
        LibraryCalls(profile.findMetric(metrics::LibraryCalls.name)) {}

  std::vector<Edge> collect() && {
    if (Input.hasContexts())
      addTreeEdges();
    for (const CrossCall &call : Input.crossCalls())
      addCrossCall(call);
    std::sort(Edges.begin(), Edges.end(), [](const Edge &a, const Edge &b) {
      return std::pair(a.caller, a.callee) < std::pair(b.caller, b.callee);
    });
    return std::move(Edges);
  }

private:
  std::size_t edgeBetween(ContextId caller, ContextId callee) {
    Edge edge{functionOf(Input, Input.frameId(caller)),
              functionOf(Input, Input.frameId(callee))};
    auto [entry, isNew] =
        Index.try_emplace({edge.caller.index, edge.callee.index}, Edges.size());
    if (isNew)
      Edges.push_back(edge);
    return entry->second;
  }

  void addTreeEdges() {
    Column<ContextId, Value> inclusive = Input.inclusive(Cost);
    Outermost outermost(Input);
    for (ContextId context : Input.contexts()) {
      ContextId parent = Input.parent(context);
      const Frame &frame = Input.frame(context);
      if (parent == Root ||
          frame.owner == functionOf(Input, Input.frameId(parent)))
        continue;
      std::size_t edge = edgeBetween(parent, context);
      if (Calls && !frame.isScope())
        Edges[edge].calls += Input.self(Calls)[context];
      if (LibraryCalls)
        Edges[edge].calls += Input.self(LibraryCalls)[context];
      if (outermost.enter(edge, context))
        Edges[edge].cost += inclusive[context];
    }
  }

  void addCalls(ContextId caller, ContextId callee, Value calls) {
    if (caller != Root)
      addChecked(Edges[edgeBetween(caller, callee)].calls, calls, "calls");
  }

  void addCrossCall(const CrossCall &call) {
    if (Input.frame(call.callee).isScope())
      return;
    if (call.metric == Calls) {
      addCalls(call.caller, call.callee, call.value);
      addCalls(Input.parent(call.callee), call.callee, -call.value);
    }
    if (!Input.hasContexts() && call.caller != Root) {
      std::size_t edge = edgeBetween(call.caller, call.callee);
      if (call.metric == Cost)
        Edges[edge].cost += call.value;
    }
  }

  const Profile &Input;
  MetricId Cost, Calls, LibraryCalls;
  std::vector<Edge> Edges;
  tsl::robin_map<Words<2>, std::uint32_t, WordsHash> Index;
};

} // namespace

CallGraph::CallGraph(const Profile &profile, MetricId metric)
    : Costs(profile.frames().size()), Calls(Costs.size()),
      Outgoing(EdgeCollector(profile, metric).collect()), Incoming(Outgoing) {
  std::ranges::stable_sort(Incoming, {}, &Edge::callee);
  for (FrameId frame : profile.frames().ids()) {
    const Frame &description = profile.frames()[frame];
    if (!description.owner)
      Functions.push_back(frame);
    if (description.kind == FrameKind::Placeholder &&
        description.name == placeholders::Pruned)
      Pruned = frame;
  }

  auto sumByFunction = [&](MetricId summed, auto add) {
    Column<ContextId, Value> self = profile.selfCost(summed);
    for (ContextId context : profile.contexts())
      add(functionOf(profile, profile.frameId(context)), self[context]);
  };
  for (const Metric *count : {&metrics::Calls, &metrics::LibraryCalls})
    if (MetricId calls = profile.findMetric(count->name))
      sumByFunction(calls,
                    [&](FrameId to, Value value) { Calls[to] += value; });
  if (!profile.hasContexts()) {
    sumByFunction(metric,
                  [&](FrameId to, Value value) { Costs[to].self += value; });
    addCallsOut();
    return;
  }

  Costs = functionCosts(profile, metric);
  std::set<FrameId> entries;
  for (ContextId context : Children(profile, Root))
    entries.insert(functionOf(profile, profile.frameId(context)));
  Entries.assign(entries.begin(), entries.end());
}

/// Derives inclusive costs and entries from the edges alone. The edges of a
/// cycle count the same cost again on each round, so the cost of a member is
/// capped at that of its whole cycle.
void CallGraph::addCallsOut() {
  Components components(*this, /*deadEnd=*/{});
  Column<ComponentId, char> called(components.members.size());
  for (FrameId function : Functions) {
    Value sum = Costs[function].self;
    for (const Edge &edge : callees(function)) {
      if (edge.callee != function)
        addChecked(sum, edge.cost, "a call's cost");
      if (components.of[edge.callee] != components.of[function])
        called[components.of[edge.callee]] = true;
    }
    Costs[function].inclusive =
        std::min(sum, components.costs[components.of[function]].inclusive);
  }
  for (FrameId function : Functions)
    if (!std::exchange(called[components.of[function]], true))
      Entries.push_back(function);
}

std::span<const Edge> CallGraph::callees(FrameId caller) const {
  return std::ranges::equal_range(Outgoing, caller, {}, &Edge::caller);
}

std::span<const Edge> CallGraph::callers(FrameId callee) const {
  return std::ranges::equal_range(Incoming, callee, {}, &Edge::callee);
}

GraphWalk::GraphWalk(const CallGraph &graph, Search order,
                     std::span<const FrameId> starts)
    : Walk({}), Graph(&graph), Order(order), Visited(graph.size()) {
  for (FrameId start : starts)
    Pending.emplace_back(start, FrameId());
  if (Order == Search::DepthFirst)
    std::reverse(Pending.begin(), Pending.end());
  advance();
}

void GraphWalk::advance() {
  if (!std::exchange(Skip, false) && Current) {
    std::size_t first = Pending.size();
    for (const Edge &edge : Graph->callees(Current))
      if (!Visited[edge.callee])
        Pending.emplace_back(edge.callee, Current);
    if (Order == Search::DepthFirst)
      std::reverse(Pending.begin() + first, Pending.end());
  }
  while (Next < Pending.size()) {
    if (Order == Search::BreadthFirst) {
      std::tie(Current, From) = Pending[Next++];
    } else {
      std::tie(Current, From) = Pending.back();
      Pending.pop_back();
    }
    if (!std::exchange(Visited[Current], true))
      return;
  }
  Current = {};
}

} // namespace bough
