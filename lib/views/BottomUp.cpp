#include "bough/views/BottomUp.h"

#include "views/Asking.h"
#include "views/Json.h"
#include "views/ReversedStacks.h"

#include <algorithm>
#include <queue>

namespace bough::views {
namespace {

class Reversal {
public:
  Reversal(const Profile &profile, std::span<const ContextId> origins,
           const Column<ContextId, double> &weights, bool keepWeightless)
      : Tree(profile), Weights(weights), KeepsWeightless(keepWeightless) {
    for (ContextId origin : origins)
      Stacks.push_back({origin, origin});
  }

  ReversedStacks grow(std::size_t room) && {
    ReversedStacks result;
    // Limit the work. In a deep recursion every stack would otherwise be sorted
    // again at every level.
    std::size_t steps = 20 * Stacks.size() + 200 * room;
    Offered.push({{.end = std::uint32_t(Stacks.size())}});
    while (!Offered.empty() && result.nodes.size() <= room) {
      Node node = Offered.top().node;
      if (node.end - node.begin > steps)
        break;
      steps -= node.end - node.begin;
      Offered.pop();
      expand(node);
      result.nodes.push_back(node);
    }
    std::ranges::sort(result.nodes, {}, [](const Node &node) {
      return std::pair(node.begin, node.depth);
    });
    for (const Stack &stack : Stacks)
      result.stacks.push_back(stack.origin);
    result.omitted = Offered.size();
    return result;
  }

private:
  using Node = ReversedStacks::Node;

  /// A stack that is being read from its innermost frame outwards.
  struct Stack {
    ContextId origin, next;
  };

  struct Offer {
    Node node;
    double weight = 0;

    bool operator<(const Offer &other) const {
      return std::pair(weight, other.node.begin) <
             std::pair(other.weight, node.begin);
    }
  };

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
      Offer child{{nextFrame(Stacks[at]), node.depth + 1, at}};
      for (; at < node.end && nextFrame(Stacks[at]) == child.node.frame; ++at) {
        child.weight += Weights[Stacks[at].origin];
        Stacks[at].next = Tree.parent(Stacks[at].next);
      }
      child.node.end = at;
      if (child.weight > 0 || KeepsWeightless)
        Offered.push(child);
    }
    node.ended = at;
  }

  const Profile &Tree;
  const Column<ContextId, double> &Weights;
  const bool KeepsWeightless;
  std::vector<Stack> Stacks;
  std::priority_queue<Offer> Offered;
};

} // namespace

std::vector<Value>
ReversedStacks::sums(const Column<ContextId, Value> &values) const {
  std::vector<Value> running{0};
  for (ContextId stack : stacks)
    running.push_back(running.back() + values[stack]);
  return running;
}

ReversedStacks reverseStacks(const Profile &profile,
                             std::span<const ContextId> stacks,
                             const Column<ContextId, double> &weights,
                             std::size_t room) {
  return Reversal(profile, stacks, weights, /*keepWeightless=*/true).grow(room);
}

BottomUp bottomUp(const Profile &profile, const Selection &selection,
                  std::size_t mostRows) {
  BottomUp view{select(profile, selection)};
  const Profile &part = view.profile;
  part.requireContexts("a tree");
  const Column<ContextId, Value> self = part.selfCost(view.metric);
  Column<ContextId, double> weights(part.size());
  // A context without a sample still has its calls to add.
  std::vector<ContextId> stacks;
  for (ContextId context : part.contexts())
    weights[stacks.emplace_back(context)] = std::abs(double(self[context]));
  const ReversedStacks reversed =
      Reversal(part, stacks, weights, /*keepWeightless=*/false).grow(mostRows);

  Column<ContextId, Value> entries(part.size());
  for (MetricId metric : callMetrics(part))
    for (ContextId context : part.contexts())
      entries[context] += part.self(metric)[context];
  const MetricId rounds = part.findMetric(metrics::Iterations.name);
  const std::vector<Value> costs = reversed.sums(self),
                           calls = reversed.sums(entries),
                           iterations =
                               rounds ? reversed.sums(part.self(rounds))
                                      : std::vector<Value>(stacks.size() + 1);
  std::vector<std::size_t> path{0};
  for (const ReversedStacks::Node &node :
       std::span(reversed.nodes).subspan(1)) {
    const auto within = [&](const std::vector<Value> &sums) {
      return sums[node.end] - sums[node.begin];
    };
    path.resize(node.depth);
    view.rows.push_back({node.frame, path.back(),
                         node.depth == 1 ? within(costs) : 0, within(costs),
                         within(calls), within(iterations)});
    path.push_back(view.rows.size());
  }
  view.isWhole = reversed.omitted == 0;
  return view;
}

void writeJson(std::ostream &out, const BottomUp &view, Spelling spelling) {
  const Profile &profile = view.profile;
  Json json(out, profile, spelling);
  json.object([&] {
    json.header(view);
    json.field("whole", view.isWhole);
    std::size_t id = 0;
    bool isLoop = false;
    json.objects("contexts", view.rows, [&](const BottomUp::Row &row) {
      if (row.parent == 0)
        isLoop = profile.frames()[row.frame].kind == FrameKind::Loop;
      json.field("id", ++id);
      json.field("parent", row.parent);
      json.frame(row.frame);
      json.field("self", row.self);
      json.field("inclusive", row.inclusive);
      if (profile.findMetric(metrics::Calls.name))
        json.field("calls", row.calls);
      if (isLoop && profile.findMetric(metrics::Iterations.name))
        json.field("iterations", row.iterations);
    });
  });
}

} // namespace bough::views
