#include "measure/Locks.h"

#include "measure/Vocabulary.h"

#include <algorithm>
#include <deque>

namespace bough {
namespace {

/// A graph of few edges, by the names of its nodes.
template <typename Node, typename Edge>
class Graph {
public:
  void add(const Node &from, const Node &to, Edge edge) {
    edges[from].try_emplace(to, std::move(edge));
    sources[to].insert(from);
  }
  Edge *find(const Node &from, const Node &to) {
    const auto edge = edges[from].find(to);
    return edge == edges[from].end() ? nullptr : &edge->second;
  }

  /// Shortest cycles that have no node in common.
  std::vector<std::vector<Edge>> cycles() {
    std::vector<Node> candidates;
    for (const auto &[node, outgoing] : edges)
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
    for (const auto &[node, from] : sources)
      pending.push_back(node);
    while (!pending.empty()) {
      const Node node = std::move(pending.back());
      pending.pop_back();
      if (!edges[node].empty())
        continue;
      for (const Node &from : std::exchange(sources[node], {})) {
        edges[from].erase(node);
        pending.push_back(from);
      }
    }
  }

  std::vector<Edge> takeCycleThrough(const Node &start) {
    std::map<Node, Node> reachedFrom;
    for (std::deque<Node> queue{start};
         !queue.empty() && !reachedFrom.contains(start); queue.pop_front())
      for (const auto &[next, edge] : edges[queue.front()])
        if (reachedFrom.try_emplace(next, queue.front()).second)
          queue.push_back(next);
    std::vector<Edge> cycle;
    for (Node node = start;
         reachedFrom.contains(start) && (cycle.empty() || node != start);) {
      const Node &from = reachedFrom.at(node);
      cycle.push_back(edges[from].at(node));
      edges[from].clear();
      node = from;
    }
    std::ranges::reverse(cycle);
    return cycle;
  }

  std::map<Node, std::map<Node, Edge>> edges;
  std::map<Node, std::set<Node>> sources;
};

} // namespace

std::vector<Contention> contention(const Profile &profile) {
  std::map<std::string, Contention> found;
  forEachAttached(profile, attachments::WaitCount,
                  [&](const Attachment &attachment, const Fields &fields) {
                    Contention &row = found[attachment.bytes];
                    row.kind = fields.text(0);
                    row.object = fields.text(1);
                    row.waits += attachment.weight;
                  });
  forEachAttached(profile, attachments::WaitTime,
                  [&](const Attachment &attachment, const Fields &) {
                    found[attachment.bytes].nanos += attachment.weight;
                    found[attachment.bytes].contexts.emplace_back(
                        attachment.context, attachment.weight);
                  });
  std::vector<Contention> rows;
  for (auto &[key, row] : found) {
    std::ranges::stable_sort(row.contexts, std::greater(),
                             &std::pair<ContextId, Value>::second);
    if (row.waits > 0 && !row.contexts.empty())
      rows.push_back(std::move(row));
  }
  std::ranges::stable_sort(rows, std::greater(), &Contention::nanos);
  return rows;
}

std::vector<std::vector<LockStep>> lockOrderCycles(const Profile &profile) {
  struct Edge {
    LockStep step;
    std::string gate;
  };
  using Lock = std::pair<Value, std::string>;
  Graph<Lock, Edge> graph;
  forEachAttached(
      profile, attachments::LockOrder,
      [&](const Attachment &attachment, const Fields &fields) {
        const Lock held{fields.number(0), fields.text(1)},
            wanted{fields.number(0), fields.text(2)};
        const Edge edge{{held.second, wanted.second, attachment.context},
                        fields.text(3)};
        if (Edge *known = graph.find(held, wanted);
            known && !known->gate.empty() && known->gate != edge.gate)
          *known = {edge.step, ""};
        graph.add(held, wanted, edge);
      });

  std::vector<std::vector<LockStep>> cycles;
  std::set<std::vector<std::string>>
      seen; // Several processes may have the same.
  for (const std::vector<Edge> &cycle : graph.cycles()) {
    const std::string &gate = cycle.front().gate;
    if (!gate.empty() && std::ranges::all_of(cycle, [&](const Edge &edge) {
          return edge.gate == gate;
        }))
      continue;
    std::vector<LockStep> steps;
    std::vector<std::string> locks;
    for (const Edge &edge : cycle) {
      steps.push_back(edge.step);
      locks.push_back(edge.step.held);
    }
    if (seen.insert(locks).second)
      cycles.push_back(std::move(steps));
  }
  return cycles;
}

Standstill standstill(const Profile &profile) {
  struct Holder {
    Value thread;
    ContextId context;
    bool reads;
  };
  std::map<std::pair<Value, std::string>, std::vector<Holder>> holders;
  forEachAttached(profile, attachments::Holds,
                  [&](const Attachment &attachment, const Fields &fields) {
                    if (attachment.weight > 0)
                      holders[{fields.number(0), fields.text(3)}].push_back(
                          {fields.number(1), attachment.context,
                           fields.text(2) == "read lock"});
                  });

  using Thread = std::pair<Value, Value>;
  Graph<Thread, Blocked> graph;
  std::map<Thread, Blocked> waiting;
  forEachAttached(
      profile, attachments::Awaits,
      [&](const Attachment &attachment, const Fields &fields) {
        if (attachment.weight <= 0)
          return;
        Blocked blocked{fields.number(0), fields.number(1), fields.text(2),
                        fields.text(3), attachment.context};
        const Thread self{blocked.process, blocked.thread};
        if (blocked.kind == "join" && (blocked.holder = fields.number(3)))
          graph.add(self, {blocked.process, blocked.holder}, blocked);
        for (const Holder &holder :
             holders[{blocked.process, blocked.object}]) {
          if (holder.reads && blocked.kind == "read lock")
            continue;
          blocked.holder = holder.thread;
          blocked.holderContext = holder.context;
          graph.add(self, {blocked.process, holder.thread}, blocked);
        }
        waiting[self] = blocked;
      });

  Standstill result{graph.cycles()};
  for (const std::vector<Blocked> &cycle : result.deadlocks)
    for (const Blocked &blocked : cycle)
      waiting.erase({blocked.process, blocked.thread});
  for (const auto &[thread, blocked] : waiting)
    result.others.push_back(blocked);
  return result;
}

} // namespace bough
