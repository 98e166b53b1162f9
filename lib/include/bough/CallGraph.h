#ifndef BOUGH_CALLGRAPH_H
#define BOUGH_CALLGRAPH_H

#include "bough/Costs.h"
#include "bough/Traversal.h"

#pragma GCC visibility push(default)
namespace bough {

/// Who calls whom, for one metric and over all threads. Nodes are the frames of
/// the profile; loops and regions are part of their functions.
///
/// Made from a tree, every figure is exact and counts recursion once. Made from
/// a profile without contexts, the inclusive cost of a function in a cycle is
/// an upper bound.
class CallGraph {
public:
  struct Edge {
    FrameId caller, callee;
    /// With `library-calls`. Zero if the profile does not count calls.
    Value calls = 0;
    /// The cost of the stacks that hold this edge. A call that recursion folded
    /// has none, as its cost is already that of an earlier call.
    Value cost = 0;

    bool operator==(const Edge &) const = default;
  };

  CallGraph(const Profile &profile, MetricId metric);

  std::span<const FrameId> functions() const { return Functions; }
  /// The functions with which stacks begin.
  std::span<const FrameId> entries() const { return Entries; }
  const Cost &cost(FrameId function) const { return Costs[function]; }
  Value calls(FrameId function) const { return Calls[function]; }

  /// Sorted by caller and callee.
  std::span<const Edge> edges() const { return Outgoing; }
  std::span<const Edge> callees(FrameId caller) const;
  std::span<const Edge> callers(FrameId callee) const;

  /// The placeholder for pruned functions, or none. A call into it and one out
  /// of it need not meet, so no cycle or critical path leads through it.
  FrameId pruned() const { return Pruned; }

  /// The sets of functions that can call each other. One that calls itself is a
  /// set of one.
  std::vector<std::vector<FrameId>> cycles() const;

  /// The chain of calls from an entry with the most self cost along it. A cycle
  /// counts as one step, and a function with several callers by the share of
  /// its cost that came along the chain.
  std::vector<FrameId> criticalPath() const;

  /// One more than the greatest id of a node.
  std::size_t size() const { return Costs.size(); }

private:
  [[gnu::visibility("hidden")]] void addCallsOut();

  std::vector<FrameId> Functions, Entries;
  FrameId Pruned;
  Column<FrameId, Cost> Costs;
  Column<FrameId, Value> Calls;
  std::vector<Edge> Outgoing, Incoming;
};

enum class Search : std::uint8_t { BreadthFirst, DepthFirst };

/// The functions that can be reached from `starts`, each once and with those.
class GraphWalk : public detail::Walk<GraphWalk, FrameId> {
public:
  GraphWalk(const CallGraph &graph, Search order,
            std::span<const FrameId> starts);
  /// Starts at the graph's entries.
  GraphWalk(const CallGraph &graph, Search order)
      : GraphWalk(graph, order, graph.entries()) {}

  /// Does not follow the calls of the current function.
  void skipCallees() { Skip = true; }
  /// The function from which the current one was reached. None for a start.
  FrameId reachedFrom() const { return From; }

  void advance();

private:
  const CallGraph *Graph;
  Search Order;
  /// Functions yet to visit, each with its caller: a queue from Next, or a
  /// stack.
  std::vector<std::pair<FrameId, FrameId>> Pending;
  std::size_t Next = 0;
  Column<FrameId, char> Visited;
  FrameId From;
  bool Skip = false;
};

} // namespace bough
#pragma GCC visibility pop

#endif
