#include "BottomUp.h"

#include "Parts.h"
#include "Ranking.h"
#include "views/ReversedStacks.h"

namespace bough::report {
namespace {

class BottomUp {
public:
  BottomUp(const Profile &profile, std::size_t room) : Tree(profile) {
    Column<ContextId, double> weights(profile.size());
    for (MetricId metric : profile.metrics().ids()) {
      Value total = profile.total(metric);
      const auto &costs = Costs.emplace_back(profile.selfCost(metric));
      for (ContextId context : profile.contexts())
        weights[context] += shareOf(costs[context], total);
    }
    std::vector<ContextId> stacks;
    for (ContextId context : profile.contexts())
      if (weights[context] > 0 || profile.frame(context).isScope())
        stacks.push_back(context);
    Reversed = views::reverseStacks(profile, stacks, weights, room);
  }

  void write(JsonWriter &json, FrameTable &frames) const {
    std::vector<Row> rows = outline();
    json.field("omitted", Reversed.omitted);
    writeColumn(json, "depth", rows,
                [](const Row &row) { return row.node->depth + row.isRest; });
    writeColumn(json, "frame", rows,
                [&](const Row &row) { return frames.row(row.frame()); });
    for (const Metric &count : {metrics::Calls, metrics::Iterations}) {
      MetricId metric = Tree.findMetric(count.name);
      Sums sums = metric ? Reversed.sums(Tree.self(metric))
                         : Sums(Reversed.stacks.size() + 1);
      writeColumn(json, count.name, rows, [&](const Row &row) {
        return row.frame() ? sums[row.node->end] - sums[row.node->begin] : 0;
      });
    }
    json.objects("costs", Costs, [&](const Column<ContextId, Value> &costs) {
      writeCosts(json, rows, costs);
    });
  }

private:
  using Node = views::ReversedStacks::Node;

  /// A node, or else what stands for the children that it has lost.
  struct Row {
    const Node *node;
    std::size_t parent;
    bool isRest = false;

    FrameId frame() const { return isRest ? FrameId() : node->frame; }
  };

  using Sums = std::vector<Value>;

  /// In an outline, `self` is what a row has beyond its children. Here that is
  /// the cost of the stacks that end at it.
  void writeCosts(JsonWriter &json, std::span<const Row> rows,
                  const Column<ContextId, Value> &costs) const {
    Sums sums = Reversed.sums(costs);
    std::vector<Value> self(rows.size()), inclusive(rows.size());
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const auto &[node, parent, isRest] = rows[at];
      if (isRest) {
        self[at] = inclusive[at] = sums[node->ended] - sums[node->begin];
        continue;
      }
      self[at] = sums[node->end] - sums[node->ended];
      inclusive[at] = sums[node->end] - sums[node->begin];
      if (at > 0 && rows[parent + 1].isRest)
        self[parent + 1] = inclusive[parent + 1] -= inclusive[at];
    }
    json.list("self", self);
    json.list("inclusive", inclusive);
  }

  std::vector<Row> outline() const {
    const std::vector<Node> &nodes = Reversed.nodes;
    std::vector<std::uint32_t> covered(nodes.size());
    std::vector<std::size_t> parents(nodes.size()), path;
    for (std::size_t at = 0; at < nodes.size(); ++at) {
      path.resize(nodes[at].depth);
      if (at > 0)
        covered[parents[at] = path.back()] += nodes[at].end - nodes[at].begin;
      path.push_back(at);
    }
    std::vector<Row> rows;
    std::vector<std::size_t> rowOf(nodes.size());
    for (std::size_t at = 0; at < nodes.size(); ++at) {
      const Node &node = nodes[at];
      rowOf[at] = rows.size();
      rows.push_back({&node, rowOf[parents[at]]});
      if (covered[at] < node.ended - node.begin)
        rows.push_back({&node, rowOf[at], /*isRest=*/true});
    }
    return rows;
  }

  const Profile &Tree;
  std::vector<Column<ContextId, Value>> Costs;
  views::ReversedStacks Reversed;
};

} // namespace

void writeBottomUp(JsonWriter &json, const Profile &profile, FrameTable &frames,
                   std::size_t room) {
  BottomUp(profile, room).write(json, frames);
}

} // namespace bough::report
