// What follows from a call graph's cycles.

#include "analysis/Components.h"

#include "model/Checked.h"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace bough {

Components::Components(const CallGraph &graph, FrameId deadEnd)
    : of(graph.size()) {
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  edges.reserve(graph.edges().size());
  for (const CallGraph::Edge &edge : graph.edges())
    if (edge.caller != deadEnd)
      edges.emplace_back(edge.caller.index, edge.callee.index);
  boost::compressed_sparse_row_graph<> rows(
      boost::edges_are_sorted, edges.begin(), edges.end(), graph.size());
  std::vector<std::size_t> numbers(graph.size());
  // Tarjan's algorithm finishes a component after all that it reaches.
  members.resize(boost::strong_components(
      rows, boost::make_iterator_property_map(numbers.begin(),
                                              get(boost::vertex_index, rows))));

  costs.resize(members.size());
  for (FrameId function : graph.functions()) {
    of[function] = ComponentId(numbers[function.index]);
    members[of[function]].push_back(function);
    costs[of[function]].self += graph.cost(function).self;
  }
  for (Cost &cost : costs)
    cost.inclusive = cost.self;
  for (const CallGraph::Edge &edge : graph.edges())
    if (of[edge.caller] != of[edge.callee])
      addChecked(costs[of[edge.caller]].inclusive, edge.cost, "a call's cost");
}

std::vector<std::vector<FrameId>> CallGraph::cycles() const {
  auto callsItself = [&](FrameId function) {
    return std::ranges::binary_search(callees(function), function, {},
                                      &Edge::callee);
  };
  std::vector<std::vector<FrameId>> cycles;
  for (std::vector<FrameId> &members : Components(*this).members)
    if (members.size() > 1 || (!members.empty() && callsItself(members[0])))
      cycles.push_back(std::move(members));
  std::sort(cycles.begin(), cycles.end());
  return cycles;
}

/// Appends a shortest chain of calls from `from` to `to`, in their component.
static void appendChain(const CallGraph &graph, const Components &components,
                        FrameId from, FrameId to, std::vector<FrameId> &path) {
  std::map<FrameId, FrameId> callerOf;
  std::vector<FrameId> queue{from};
  for (std::size_t next = 0; to != from && !callerOf.contains(to); ++next)
    for (const CallGraph::Edge &edge : graph.callees(queue[next]))
      if (components.of[edge.callee] == components.of[from] &&
          callerOf.emplace(edge.callee, edge.caller).second)
        queue.push_back(edge.callee);
  std::size_t start = path.size();
  for (; to != from; to = callerOf[to])
    path.push_back(to);
  path.push_back(from);
  std::reverse(path.begin() + start, path.end());
}

std::vector<FrameId> CallGraph::criticalPath() const {
  Components components(*this);
  Column<ComponentId, double> weight(components.members.size());
  Column<ComponentId, const Edge *> exit(weight.size());
  for (ComponentId component : weight.ids()) {
    double onward = 0;
    for (FrameId member : components.members[component])
      for (const Edge &edge : callees(member)) {
        ComponentId next = components.of[edge.callee];
        Value whole = components.costs[next].inclusive;
        if (next == component || member == Pruned || whole <= 0)
          continue;
        if (double share = weight[next] * edge.cost / whole; share > onward) {
          onward = share;
          exit[component] = &edge;
        }
      }
    weight[component] = components.costs[component].self + onward;
  }

  std::vector<FrameId> path;
  if (Entries.empty())
    return path;
  // An entry may be called too, and then counts by the share of its cost that
  // came from no caller.
  Column<ComponentId, double> called(weight.size());
  for (const Edge &edge : edges())
    if (components.of[edge.caller] != components.of[edge.callee])
      called[components.of[edge.callee]] += edge.cost;
  FrameId at = *std::ranges::max_element(Entries, {}, [&](FrameId entry) {
    ComponentId component = components.of[entry];
    Value whole = components.costs[component].inclusive;
    double share = whole > 0 ? 1 - called[component] / whole : 1;
    return std::pair(entry != Pruned, weight[component] * share);
  });
  for (; const Edge *edge = exit[components.of[at]]; at = edge->callee)
    appendChain(*this, components, at, edge->caller, path);
  FrameId heaviest = *std::ranges::max_element(
      components.members[components.of[at]], {},
      [&](FrameId member) { return Costs[member].self; });
  appendChain(*this, components, at, heaviest, path);
  return path;
}

} // namespace bough
