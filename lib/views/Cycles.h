#ifndef BOUGH_VIEWS_CYCLES_H
#define BOUGH_VIEWS_CYCLES_H

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace bough::views {

/// Finds the cycles of a graph that has few edges, and names for its nodes.
template <typename Node, typename Edge>
class CycleFinder {
public:
  void add(const Node &from, const Node &to, Edge edge) {
    Edges[from].try_emplace(to, std::move(edge));
    Sources[to].insert(from);
  }
  Edge *find(const Node &from, const Node &to) {
    const auto edge = Edges[from].find(to);
    return edge == Edges[from].end() ? nullptr : &edge->second;
  }

  /// Shortest cycles that have no node in common.
  std::vector<std::vector<Edge>> cycles() {
    std::vector<Node> candidates;
    for (const auto &[node, outgoing] : Edges)
      candidates.push_back(node);
    dropDeadEnds(candidates);
    std::vector<std::vector<Edge>> found;
    for (const Node &start : candidates)
      if (std::vector<Edge> cycle = takeCycleThrough(start); !cycle.empty())
        found.push_back(std::move(cycle));
    return found;
  }

private:
  /// Leaves only what leads to a cycle, which in most programs is nothing.
  void dropDeadEnds(std::vector<Node> pending) {
    for (const auto &[node, from] : Sources)
      pending.push_back(node);
    while (!pending.empty()) {
      const Node node = std::move(pending.back());
      pending.pop_back();
      if (!Edges[node].empty())
        continue;
      for (const Node &from : std::exchange(Sources[node], {})) {
        Edges[from].erase(node);
        pending.push_back(from);
      }
    }
  }

  std::vector<Edge> takeCycleThrough(const Node &start) {
    std::map<Node, Node> reachedFrom;
    for (std::deque<Node> queue{start};
         !queue.empty() && !reachedFrom.contains(start); queue.pop_front())
      for (const auto &[next, edge] : Edges[queue.front()])
        if (reachedFrom.try_emplace(next, queue.front()).second)
          queue.push_back(next);
    std::vector<Edge> cycle;
    for (Node node = start;
         reachedFrom.contains(start) && (cycle.empty() || node != start);) {
      const Node &from = reachedFrom.at(node);
      cycle.push_back(Edges[from].at(node));
      Edges[from].clear();
      node = from;
    }
    std::ranges::reverse(cycle);
    return cycle;
  }

  std::map<Node, std::map<Node, Edge>> Edges;
  std::map<Node, std::set<Node>> Sources;
};

} // namespace bough::views

#endif
