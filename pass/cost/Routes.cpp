#include "pass/cost/Routes.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;

namespace bough {
namespace {

/// A weight for each of some stretches, blocks or flows.
using Weights = std::map<unsigned, double>;

void add(Weights &sum, const Weights &more, double factor) {
  for (const auto &[key, weight] : more)
    sum[key] += factor * weight;
}

void normalize(Weights &weights) {
  double sum = 0;
  for (const auto &[key, weight] : weights)
    sum += weight;
  for (auto &[key, weight] : weights)
    weight = sum > 0 ? weight / sum : 1.0 / weights.size();
}

/// Lists `start` and what can be reached from it without entering a node at
/// which `stops` holds, each node before those that it leads to. Where there is
/// a cycle, the edge that closes it leads backward.
template <typename Successors, typename Stops>
std::vector<unsigned> regionFrom(unsigned start, Successors successors,
                                 Stops stops) {
  std::vector<unsigned> order;
  SmallDenseSet<unsigned> seen{start};
  for (SmallVector<std::pair<unsigned, size_t>> path{{start, 0}};
       !path.empty();) {
    auto &[node, index] = path.back();
    if (index == successors(node).size()) {
      order.push_back(path.pop_back_val().first);
    } else if (const unsigned next = successors(node)[index++].to;
               !stops(next) && seen.insert(next).second) {
      path.emplace_back(next, 0);
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

/// Matches two graphs that have labels in common. A *route* is the machine code
/// that runs between one label and the next. A *passage* is the set of edges in
/// the counted function that lead between the same two labels. Each passage is
/// charged for its route. The code generator may have removed the direct route,
/// and `routeFor` then makes one up from the neighbouring ones.
class Router {
public:
  Router(const FlowGraph &graph, const MachineCode &machine)
      : graph(graph), code(machine.stretches), starts(graph.blocks().size()),
        labels(starts.size()), routes(starts.size()), passages(starts.size()) {
    for (const auto [index, stretch] : enumerate(code))
      if (stretch.label)
        starts[*stretch.label].push_back(index);
    findLabels(machine);
    for (BlockId block = 0; block < starts.size(); ++block)
      findRoutes(block);
    findPassages();
  }

  Visits run() && {
    for (BlockId from = 0; from < starts.size(); ++from) {
      if (labels[from] && hasOneStart(*labels[from]))
        visits[from][starts[*labels[from]].front()] += 1;
      for (const auto &[to, passage] : passages[from])
        for (const auto &[stretch, times] : routeFor(from, to))
          for (const auto &[flow, share] : passage.flows)
            visits[flow][stretch] += share * times;
    }
    return std::move(visits);
  }

private:
  /// The ways from one block that has a label to the next that has one.
  struct Passage {
    Weights flows;
    double frequency = 0;
  };

  bool hasLabel(BlockId block) const { return labels[block].has_value(); }

  /// A block that is gone may live on in another with the same instructions
  /// and the same successors, which have to be found first.
  void findLabels(const MachineCode &machine) {
    std::map<size_t, SmallVector<BlockId>> survivorsByHash;
    for (BlockId block = 0; block < starts.size(); ++block) {
      const auto merged = machine.merged.find(block);
      const BlockId label =
          merged == machine.merged.end() ? block : merged->second;
      if (starts[label].empty())
        continue;
      labels[block] = label;
      if (machine.hashes.contains(block))
        survivorsByHash[machine.hashes.at(block)].push_back(block);
    }
    for (BlockId block = starts.size() - 1; block != Outside; --block)
      if (!hasLabel(block) && machine.hashes.contains(block))
        for (const BlockId other : survivorsByHash[machine.hashes.at(block)])
          if (labelsAfter(block) == labelsAfter(other))
            labels[block] = other;
  }

  std::set<BlockId> labelsAfter(BlockId block) const {
    std::set<BlockId> found;
    for (const BlockId inside : unlabelledFrom(block))
      for (const FlowGraph::Edge &edge : graph.edgesFrom(inside))
        if (hasLabel(edge.to))
          found.insert(*labels[edge.to]);
    return found;
  }

  /// Whether the block's label occurs only once in the machine code. The
  /// stretch that it begins then runs exactly as often as the block, and is
  /// charged to the block and not to any route. If there are several copies,
  /// which of them runs depends on the route.
  bool hasOneStart(BlockId block) const { return starts[block].size() == 1; }

  void findRoutes(BlockId block) {
    Weights totals;
    for (const unsigned start : starts[block])
      addRoutesFrom(start, routes[block], totals);
    for (auto &[to, route] : routes[block])
      for (auto &[stretch, times] : route)
        times /= totals[to];
  }

  /// Adds how often each stretch runs on the way from `start` to each next
  /// label, and to `totals` how often that label is reached.
  void addRoutesFrom(unsigned start, std::map<BlockId, Weights> &found,
                     Weights &totals) const {
    const std::vector<unsigned> region = regionFrom(
        start, [&](unsigned node) { return ArrayRef(code[node].branches); },
        [&](unsigned node) { return code[node].label.has_value(); });

    // How likely each stretch is to end up at each label.
    std::map<unsigned, Weights> outcomes;
    for (const unsigned stretch : reverse(region)) {
      Weights own;
      for (const auto &[to, probability] : code[stretch].branches)
        if (code[to].label)
          own[*code[to].label] += probability;
        else if (const auto known = outcomes.find(to); known != outcomes.end())
          add(own, known->second, probability);
      outcomes[stretch] = std::move(own);
    }

    Weights reached{{start, code[start].frequency + 1}};
    for (const unsigned stretch : region) {
      const double times = reached[stretch];
      for (const auto &[label, probability] : outcomes[stretch])
        (stretch == start ? totals[label] : found[label][stretch]) +=
            times * probability;
      for (const auto &[to, probability] : code[stretch].branches) {
        if (!code[to].label) {
          reached[to] += times * probability;
          continue;
        }
        Weights &route = found[*code[to].label];
        if (!hasOneStart(*code[to].label))
          route[to] += times * probability;
      }
    }
  }

  /// The block with a label that `block` is or is sure to lead to, if any.
  std::vector<std::optional<BlockId>> findDestinations() const {
    std::vector<std::optional<BlockId>> destinations(starts.size());
    for (BlockId block = 0; block < starts.size(); ++block) {
      destinations[block] = labels[block];
      if (!hasLabel(block))
        if (const auto ends = labelsAfter(block); ends.size() == 1)
          destinations[block] = *ends.begin();
    }
    return destinations;
  }

  template <typename Stops>
  std::vector<BlockId> blocksFrom(BlockId start, Stops stops) const {
    return regionFrom(
        start, [&](BlockId block) { return graph.edgesFrom(block); }, stops);
  }

  std::vector<BlockId> unlabelledFrom(BlockId start) const {
    return blocksFrom(start, [&](BlockId block) { return hasLabel(block); });
  }

  /// Blocks that were emptied or merged into others have no label. A path
  /// through them is known by the edge that decides where it ends.
  void findPassages() {
    const auto destinations = findDestinations();
    std::vector<Weights> origins(starts.size());
    for (BlockId from = 0; from < starts.size(); ++from) {
      if (!hasLabel(from))
        continue;
      origins[from][*labels[from]] = 1;
      for (const BlockId inside : blocksFrom(from, [&](BlockId block) {
             return destinations[block].has_value();
           }))
        for (const FlowGraph::Edge &edge : graph.edgesFrom(inside))
          if (!destinations[edge.to])
            origins[edge.to][*labels[from]] += edge.frequency;
    }
    for (BlockId block = 0; block < starts.size(); ++block) {
      normalize(origins[block]);
      for (const FlowGraph::Edge &edge : graph.edgesFrom(block)) {
        if (!destinations[edge.to])
          continue;
        for (const auto &[from, share] : origins[block]) {
          Passage &passage = passages[from][*destinations[edge.to]];
          passage.flows[edge.flow] += share;
          passage.frequency += share * edge.frequency;
        }
      }
    }
  }

  const Weights *directRoute(BlockId from, BlockId to) const {
    const auto found = routes[from].find(to);
    return found == routes[from].end() ? nullptr : &found->second;
  }

  Weights routeFor(BlockId from, BlockId to) const {
    if (const Weights *route = directRoute(from, to))
      return *route;
    if (auto route = routeThroughAnother(from, to))
      return *route;
    return routePast(from, to);
  }

  /// Blocks that ended alike now share that code, and its label.
  std::optional<Weights> routeThroughAnother(BlockId from, BlockId to,
                                             unsigned depth = 0) const {
    constexpr unsigned MostShared = 3;
    for (const auto &[other, first] : routes[from]) {
      // A jump to the entry is a recursion that became a loop.
      if (other == Outside || other == graph.edgesFrom(Outside).front().to ||
          passages[from].contains(other))
        continue;
      std::optional<Weights> route;
      if (const Weights *rest = directRoute(other, to))
        route = *rest;
      else if (depth + 1 < MostShared)
        route = routeThroughAnother(other, to, depth + 1);
      if (!route)
        continue;
      add(*route, first, 1);
      if (hasOneStart(other))
        (*route)[starts[other].front()] += 1;
      return route;
    }
    return std::nullopt;
  }

  /// Makes up a route for when the code of `to` has been merged into `from`,
  /// which then goes straight on to what follows `to`. For example, a tail call
  /// skips the block that returns, and a recursion that became a loop skips the
  /// prologue too. The flow of `to` is still charged for its code, so this
  /// route takes that back with negative weights.
  Weights routePast(BlockId from, BlockId to, unsigned depth = 0) const {
    constexpr unsigned MostPassed = 2;
    Weights onward;
    for (const auto &[next, passage] : passages[to])
      if (directRoute(from, next))
        onward[next] = passage.frequency;
    if (onward.empty() && passages[to].size() == 1 && depth + 1 < MostPassed)
      onward[passages[to].begin()->first] = 1;
    normalize(onward);

    Weights route;
    for (const auto &[next, share] : onward) {
      const Weights *instead = directRoute(from, next);
      add(route, instead ? *instead : routePast(from, next, depth + 1), share);
      if (const Weights *passed = directRoute(to, next))
        add(route, *passed, -share);
    }
    if (!onward.empty() && hasOneStart(to))
      route[starts[to].front()] -= 1;
    return route;
  }

  const FlowGraph &graph;
  const ArrayRef<Stretch> code;
  /// The following are indexed by `BlockId`. For each block they hold the
  /// stretches that bear its label, the label under which it runs, and the
  /// routes and passages that lead from it.
  std::vector<SmallVector<unsigned, 1>> starts;
  std::vector<std::optional<BlockId>> labels;
  std::vector<std::map<BlockId, Weights>> routes;
  std::vector<std::map<BlockId, Passage>> passages;
  Visits visits;
};

} // namespace

Visits routeFlows(const FlowGraph &graph, const MachineCode &code) {
  return Router(graph, code).run();
}

} // namespace bough
