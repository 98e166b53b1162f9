#include "bough/views/Mix.h"

#include "bough/Costs.h"
#include "model/Descriptions.h"
#include "views/Asking.h"
#include "views/Json.h"

#include <algorithm>

namespace bough::views {

Mix mix(const Profile &profile, const Selection &selection) {
  Mix view{select(profile, selection, {&metrics::Executions}),
           {std::begin(OperationClasses), std::end(OperationClasses)}};
  view.all.counts.resize(view.classes.size());
  Column<FrameId, Mix::Row> rows(view.profile.frames().size(), view.all);
  for (std::size_t kind = 0; kind < view.classes.size(); ++kind) {
    const MetricId metric =
        view.profile.findMetric("ops-" + view.classes[kind]);
    if (!metric)
      continue;
    const Column<FrameId, Cost> costs = functionCosts(view.profile, metric);
    for (FrameId id : costs.ids()) {
      rows[id].function = id;
      for (Mix::Row *row : {&rows[id], &view.all}) {
        row->counts[kind] += costs[id].self;
        row->total += costs[id].self;
      }
    }
  }
  std::ranges::copy_if(rows, std::back_inserter(view.rows), &Mix::Row::total);
  std::ranges::stable_sort(view.rows, std::greater(), &Mix::Row::total);
  return view;
}

void writeJson(std::ostream &out, const Mix &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    const auto writeCounts = [&](const Mix::Row &row) {
      json.key("operations").object([&] {
        for (std::size_t kind = 0; kind < view.classes.size(); ++kind)
          json.field(view.classes[kind], row.counts[kind]);
      });
    };
    writeCounts(view.all);
    json.objects("functions", view.rows, [&](const Mix::Row &row) {
      json.frame(row.function);
      writeCounts(row);
    });
  });
}

} // namespace bough::views
