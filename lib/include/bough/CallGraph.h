#ifndef BOUGH_CALLGRAPH_H
#define BOUGH_CALLGRAPH_H

#include "bough/Costs.h"
#include "bough/Traversal.h"

#pragma GCC visibility push(default)
namespace bough {

/// Who calls whom, for one metric and over all threads. Nodes are the frames of
/// the profile; loops and regions are part of their functions.
///
/// If the profile has contexts, every figure is exact and counts recursion
/// once. If it has none, the inclusive cost of a function in a cycle is an
/// upper bound.
class CallGraph {
public:
  struct Edge {
    FrameId caller, callee;
    /// The sum of `calls` and `library-calls`, or zero if the profile counts
    /// neither.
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

  /// All edges, sorted by caller and then by callee.
  std::span<const Edge> edges() const { return Outgoing; }
  std::span<const Edge> callees(FrameId caller) const;
  std::span<const Edge> callers(FrameId callee) const;

  /// The placeholder for pruned functions, or none. It stands for many
  /// functions, so a call into it need not lead to a call out of it. No cycle
  /// or critical path therefore passes through it.
  FrameId pruned() const { return Pruned; }

  /// Returns the sets of functions that can all reach each other. A function
  /// that only calls itself is a set of one.
  std::vector<std::vector<FrameId>> cycles() const;

  /// Returns the chain of calls, starting at an entry, that has the most self
  /// cost along it. A cycle counts as one step. A function with several callers
  /// counts only with the share of its cost that came along the chain.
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

/// Visits `starts` and all functions that can be reached from them, each once.
/// The graph must outlive the walk.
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
  /// The functions yet to be visited, each with its caller. A breadth-first
  /// walk uses this as a queue whose front is Next, and a depth-first walk as a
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
