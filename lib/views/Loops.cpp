#include "bough/views/Loops.h"

#include "views/Asking.h"
#include "views/Json.h"

#include <algorithm>

namespace bough::views {

Loops loops(const Profile &profile, const Selection &selection,
            Loops::Order order) {
  Loops view{select(profile, selection)};
  const Profile &tree = view.profile;
  MetricId calls = tree.findMetric(metrics::Calls.name),
           iterations = tree.findMetric(metrics::Iterations.name);
  Column<FrameId, Cost> costs = frameCosts(tree, view.metric);
  Column<FrameId, Loops::Row> sums(costs.size());
  for (ContextId context : tree.contexts()) {
    Loops::Row &sum = sums[tree.frameId(context)];
    sum.reached += selfOrZero(tree, calls, context);
    sum.iterations += selfOrZero(tree, iterations, context);
  }
  for (FrameId id : sums.ids())
    if (tree.frames()[id].kind == FrameKind::Loop)
      view.rows.push_back(
          {id, costs[id], sums[id].reached, sums[id].iterations});

  using enum Loops::Order;
  std::ranges::stable_sort(
      view.rows, std::greater(), [&](const Loops::Row &row) {
        return std::tuple(order == Self ? row.cost.self : 0,
                          order == Iterations ? 0 : row.cost.inclusive,
                          row.iterations);
      });
  return view;
}

void writeJson(std::ostream &out, const Loops &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    json.objects("loops", view.rows, [&](const Loops::Row &row) {
      json.frame(row.loop);
      json.owner(row.loop);
      json.field("self", row.cost.self);
      json.field("inclusive", row.cost.inclusive);
      json.field("calls", row.reached);
      json.field("iterations", row.iterations);
    });
  });
}

} // namespace bough::views
