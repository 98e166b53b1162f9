#include "bough/views/Tree.h"

#include "bough/Costs.h"
#include "views/Asking.h"
#include "views/Json.h"

namespace bough::views {

template <typename Contexts>
static std::vector<ContextRow> rowsOf(const View &view,
                                      const Contexts &contexts) {
  const Profile &profile = view.profile;
  Column<ContextId, Value> self = profile.selfCost(view.metric),
                           inclusive = profile.inclusive(view.metric);
  MetricId calls = profile.findMetric(metrics::Calls.name),
           libraryCalls = profile.findMetric(metrics::LibraryCalls.name),
           iterations = profile.findMetric(metrics::Iterations.name);
  std::vector<ContextRow> rows;
  rows.reserve(std::ranges::distance(contexts));
  for (ContextId context : contexts)
    rows.push_back({context, self[context], inclusive[context],
                    selfOrZero(profile, calls, context) +
                        selfOrZero(profile, libraryCalls, context),
                    selfOrZero(profile, iterations, context)});
  return rows;
}

Tree tree(const Profile &profile, const Selection &selection) {
  Tree view{select(profile, selection)};
  view.profile.requireContexts("a tree");
  view.rows = rowsOf(view, view.profile.contexts());
  return view;
}

Hot hot(const Profile &profile, const Selection &selection) {
  Hot view{select(profile, selection)};
  view.profile.requireContexts("a hot path");
  view.rows = rowsOf(view, hotPath(view.profile, view.metric));
  return view;
}

static void writeRow(Json &json, const Profile &profile,
                     const ContextRow &row) {
  json.frame(row.context);
  json.field("self", row.self);
  json.field("inclusive", row.inclusive);
  if (profile.findMetric(metrics::Calls.name))
    json.field("calls", row.calls);
  if (profile.frame(row.context).kind == FrameKind::Loop &&
      profile.findMetric(metrics::Iterations.name))
    json.field("iterations", row.iterations);
}

void writeJson(std::ostream &out, const Tree &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    json.objects("contexts", view.rows, [&](const ContextRow &row) {
      json.place(row.context);
      writeRow(json, view.profile, row);
    });
  });
}

void writeJson(std::ostream &out, const Hot &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    json.objects("path", view.rows, [&](const ContextRow &row) {
      writeRow(json, view.profile, row);
    });
  });
}

} // namespace bough::views
