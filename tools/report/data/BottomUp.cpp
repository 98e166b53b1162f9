#include "BottomUp.h"

#include "Parts.h"
#include "Ranking.h"

#include <queue>

namespace bough::report {
namespace {

class BottomUp {
public:
  BottomUp(const Profile &profile, std::size_t room)
      : Tree(profile), Weights(profile.size()) {
    for (MetricId metric : profile.metrics().ids()) {
      Value total = profile.total(metric);
      const auto &costs = Costs.emplace_back(profile.selfCost(metric));
      for (ContextId context : profile.contexts())
        Weights[context] += shareOf(costs[context], total);
    }
    for (ContextId context : profile.contexts())
      if (Weights[context] > 0 || profile.frame(context).isScope())
        Stacks.push_back({context, context});
    grow(room);
  }

  void write(JsonWriter &json, FrameTable &frames) const {
    std::vector<Row> rows = outline();
    json.field("omitted", Offered.size());
    writeColumn(json, "depth", rows,
                [](const Row &row) { return row.node->depth + row.isRest; });
    writeColumn(json, "frame", rows,
                [&](const Row &row) { return frames.row(row.frame()); });
    for (const Metric &count : {metrics::Calls, metrics::Iterations}) {
      MetricId metric = Tree.findMetric(count.name);
      Sums sums = metric ? sumsOf(Tree.self(metric)) : Sums(Stacks.size() + 1);
      writeColumn(json, count.name, rows, [&](const Row &row) {
        return row.frame() ? sums[row.node->end] - sums[row.node->begin] : 0;
      });
    }
    json.objects("costs", Costs, [&](const Column<ContextId, Value> &costs) {
      writeCosts(json, rows, costs);
    });
  }

private:
  /// A stack that is being read from its innermost frame outwards.
  struct Stack {
    ContextId origin, next;
  };

  /// The stacks from `begin` to `end` share the frames down to this node, and
  /// those from `ended` on have no more.
  struct Node {
    FrameId frame;
    std::uint32_t depth = 0, begin = 0, ended = 0, end = 0;
    double weight = 0;

    bool operator<(const Node &other) const {
      return std::pair(weight, other.begin) < std::pair(other.weight, begin);
    }
  };

  /// A node, or else what stands for the children that it has lost.
  struct Row {
    const Node *node;
    std::size_t parent;
    bool isRest = false;

    FrameId frame() const { return isRest ? FrameId() : node->frame; }
  };

  using Sums = std::vector<Value>;

  /// Running sums in the order of Stacks, in which every node is a range.
  Sums sumsOf(const Column<ContextId, Value> &values) const {
    Sums sums{0};
    for (const Stack &stack : Stacks)
      sums.push_back(sums.back() + values[stack.origin]);
    return sums;
  }

  FrameId nextFrame(const Stack &stack) const {
    return stack.next == Root ? FrameId() : Tree.frameId(stack.next);
  }

  /// Groups a node's stacks by their next frame, and offers each group.
  void expand(Node &node) {
    std::sort(Stacks.begin() + node.begin, Stacks.begin() + node.end,
              [&](const Stack &a, const Stack &b) {
                return std::pair(nextFrame(a), a.origin) <
                       std::pair(nextFrame(b), b.origin);
              });
    std::uint32_t at = node.begin;
    while (at < node.end && Stacks[at].next != Root) {
      Node child{nextFrame(Stacks[at]), node.depth + 1, at};
      for (; at < node.end && nextFrame(Stacks[at]) == child.frame; ++at) {
        child.weight += Weights[Stacks[at].origin];
        Stacks[at].next = Tree.parent(Stacks[at].next);
      }
      child.end = at;
      Offered.push(child);
    }
    node.ended = at;
  }

  void grow(std::size_t room) {
    // A deep recursion would take each of its stacks through every level.
    std::size_t steps = 20 * Stacks.size() + 200 * room;
    Offered.push({.end = std::uint32_t(Stacks.size())});
    while (!Offered.empty() && Nodes.size() <= room) {
      Node node = Offered.top();
      if (node.end - node.begin > steps)
        break;
      steps -= node.end - node.begin;
      Offered.pop();
      expand(node);
      Nodes.push_back(node);
    }
    std::ranges::sort(Nodes, {}, [](const Node &node) {
      return std::pair(node.begin, node.depth);
    });
  }

  void writeCosts(JsonWriter &json, std::span<const Row> rows,
                  const Column<ContextId, Value> &costs) const {
    Sums sums = sumsOf(costs);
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
    std::vector<std::uint32_t> covered(Nodes.size());
    std::vector<std::size_t> parents(Nodes.size()), path;
    for (std::size_t at = 0; at < Nodes.size(); ++at) {
      path.resize(Nodes[at].depth);
      if (at > 0)
        covered[parents[at] = path.back()] += Nodes[at].end - Nodes[at].begin;
      path.push_back(at);
    }
    std::vector<Row> rows;
    std::vector<std::size_t> rowOf(Nodes.size());
    for (std::size_t at = 0; at < Nodes.size(); ++at) {
      const Node &node = Nodes[at];
      rowOf[at] = rows.size();
      rows.push_back({&node, rowOf[parents[at]]});
      if (covered[at] < node.ended - node.begin)
        rows.push_back({&node, rowOf[at], /*isRest=*/true});
    }
    return rows;
  }

  const Profile &Tree;
  std::vector<Column<ContextId, Value>> Costs;
  Column<ContextId, double> Weights;
  std::vector<Stack> Stacks;
  std::priority_queue<Node> Offered;
  /// In pre-order, once grown.
  std::vector<Node> Nodes;
};

} // namespace

void writeBottomUp(JsonWriter &json, const Profile &profile, FrameTable &frames,
                   std::size_t room) {
  BottomUp(profile, room).write(json, frames);
}

} // namespace bough::report
