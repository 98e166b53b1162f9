#include "views/Outline.h"

#include <algorithm>
#include <numeric>
#include <queue>
#include <ranges>

namespace bough::views {
namespace {

/// The most that a chain may lose on its way, as a share of the total and of
/// its own cost.
constexpr double LossOfTotal = 0.02, LossOfChain = 0.1;
/// A branch with less of the total than this does not break a chain.
constexpr double Negligible = 0.005;

/// Returns the fewest rows that are folded into a chain. Folding hides their
/// counts, so if all rows would fit anyway it has to save more lines.
std::size_t shortestChain(bool allFit) { return allFit ? 6 : 3; }

double toleratedLoss(Value chain, double total) {
  return std::min(LossOfTotal * total, LossOfChain * double(chain));
}

/// A row of a view. Nodes are in pre-order, after a root that is no row.
struct Node {
  std::size_t parent = 0;
  Value weight = 0;
  /// Breaks ties in weight, which are common among contexts without a sample.
  Value calls = 0;
  bool standsAlone = false;
  std::size_t size = 1; ///< Of its subtree.
};

class Outliner {
public:
  Outliner(std::vector<Node> nodes, Value total, const OutlineOptions &options)
      : Nodes(std::move(nodes)), Total(std::abs(double(total))),
        MostLines(options.mostLines > 0 ? options.mostLines : SIZE_MAX),
        Folds(options.fold && options.mostLines > 0),
        AllFit(Nodes.size() - 1 <= MostLines) {
    for (std::size_t node = Nodes.size(); node-- > 1;)
      Nodes[Nodes[node].parent].size += Nodes[node].size;
    admit({0, 0});
  }

  /// Searches for the greatest number of nodes that still fit.
  std::vector<OutlineLine> run() {
    const std::size_t all = Nodes.size() - 1;
    std::size_t fitting = std::min(all, MostLines), tooMany = all + 1;
    while (Folds && fitting + 1 < tooMany) {
      const std::size_t count =
          std::min(2 * fitting, std::midpoint(fitting, tooMany));
      (linesFor(count).size() <= MostLines ? fitting : tooMany) = count;
    }
    return linesFor(fitting);
  }

private:
  /// A node, and the place of its parent in `Ranked`.
  struct Entry {
    std::size_t node, parent;
  };
  using Rank = std::tuple<Value, Value, std::size_t, std::size_t>;

  void admit(Entry entry) {
    const std::size_t end = entry.node + Nodes[entry.node].size;
    for (std::size_t child = entry.node + 1; child < end;
         child += Nodes[child].size)
      Frontier.emplace(Nodes[child].weight, Nodes[child].calls, ~child,
                       Ranked.size());
    Ranked.push_back(entry);
  }

  const Node &at(std::size_t place) const { return Nodes[Ranked[place].node]; }

  /// For the `count` heaviest nodes, the places of their children among them.
  std::vector<std::vector<std::size_t>> childrenAmong(std::size_t count) {
    while (Ranked.size() <= count) {
      const auto [weight, calls, inverse, parent] = Frontier.top();
      Frontier.pop();
      admit({~inverse, parent});
    }
    std::vector<std::vector<std::size_t>> children(count + 1);
    for (std::size_t place = 1; place <= count; ++place)
      children[Ranked[place].parent].push_back(place);
    return children;
  }

  std::vector<std::size_t>
  chainFrom(std::size_t head,
            const std::vector<std::vector<std::size_t>> &children) const {
    std::vector<std::size_t> chain{head};
    const double tolerance = toleratedLoss(at(head).weight, Total);
    while (Folds && !at(head).standsAlone) {
      const std::vector<std::size_t> &next = children[chain.back()];
      const bool divides =
          next.size() > 1 &&
          (AllFit || double(at(next[1]).weight) >=
                         std::min(Negligible * Total, tolerance));
      if (next.empty() || divides ||
          std::abs(double(at(head).weight - at(next[0]).weight)) > tolerance)
        break;
      chain.push_back(next[0]);
    }
    if (chain.size() < shortestChain(AllFit))
      chain.resize(1);
    return chain;
  }

  std::vector<OutlineLine> linesFor(std::size_t count) {
    const auto children = childrenAmong(count);
    std::vector<OutlineLine> lines;
    std::vector<std::pair<std::size_t, std::size_t>> pending;
    const auto queueChildren = [&](std::size_t place, std::size_t depth) {
      std::size_t covered = 0;
      for (const std::size_t child : std::views::reverse(children[place])) {
        pending.emplace_back(child, depth);
        covered += at(child).size;
      }
      return covered;
    };
    for (queueChildren(0, 0); !pending.empty();) {
      const auto [head, depth] = pending.back();
      pending.pop_back();
      const std::vector<std::size_t> chain = chainFrom(head, children);
      OutlineLine &line = lines.emplace_back(OutlineLine{.depth = depth});
      for (std::size_t place : chain)
        line.rows.push_back(Ranked[place].node - 1);
      line.omitted =
          at(head).size - chain.size() - queueChildren(chain.back(), depth + 1);
    }
    return lines;
  }

  std::vector<Node> Nodes;
  const double Total;
  const std::size_t MostLines;
  const bool Folds, AllFit;
  /// The root, and then always the heaviest child of those before.
  std::vector<Entry> Ranked;
  std::priority_queue<Rank> Frontier;
};

/// Folds the chains that lose no more than usual, or else than `allowance`.
std::vector<OutlineLine> foldPath(const Hot &view, std::size_t shortest,
                                  double allowance) {
  const std::vector<ContextRow> &path = view.rows;
  std::vector<OutlineLine> lines;
  for (std::size_t head = 0, end = 0; head < path.size(); head = end) {
    const double tolerance = std::max(
        allowance, toleratedLoss(path[head].inclusive, double(view.total)));
    end = head + 1;
    while (end < path.size() &&
           double(path[head].inclusive - path[end].inclusive) <= tolerance)
      ++end;
    if (end - head < shortest)
      end = head + 1;
    OutlineLine &line = lines.emplace_back(OutlineLine{
        .rows = std::vector<std::size_t>(end - head), .depth = lines.size()});
    std::iota(line.rows.begin(), line.rows.end(), head);
  }
  return lines;
}

} // namespace

std::vector<OutlineLine> outline(const Tree &view,
                                 const OutlineOptions &options) {
  const Profile &profile = view.profile;
  const MetricId metric = profile.findMetric(metrics::Calls.name);
  const Column<ContextId, Value> calls =
      metric ? profile.inclusive(metric)
             : Column<ContextId, Value>(profile.size());
  std::vector<Node> nodes(1);
  for (const ContextRow &row : view.rows)
    nodes.push_back({profile.parent(row.context).index, std::abs(row.inclusive),
                     calls[row.context]});
  return Outliner(std::move(nodes), view.total, options).run();
}

std::vector<OutlineLine> outline(const BottomUp &view,
                                 const OutlineOptions &options) {
  std::vector<Node> nodes(1);
  for (const BottomUp::Row &row : view.rows)
    nodes.push_back({row.parent, std::abs(row.inclusive), row.calls,
                     /*standsAlone=*/row.parent == 0});
  return Outliner(std::move(nodes), view.total, options).run();
}

std::vector<OutlineLine> outline(const Hot &view, std::size_t mostLines) {
  if (mostLines == 0) {
    std::vector<OutlineLine> lines;
    for (std::size_t step = 0; step < view.rows.size(); ++step)
      lines.push_back({{step}, step});
    return lines;
  }
  std::vector<OutlineLine> lines =
      foldPath(view, shortestChain(view.rows.size() <= mostLines), 0);
  for (double share = Negligible; lines.size() > mostLines; share *= 1.25)
    lines = foldPath(view, 2, share * double(view.rows.front().inclusive));
  return lines;
}

} // namespace bough::views
