#include "bough/views/Check.h"

#include "views/Json.h"

#include <fmt/core.h>

namespace bough::views {

static Profile selectComplete(const Profile &profile,
                              const Selection &selection,
                              const std::string &name) {
  Profile part = selection.apply(profile, SystemFrames::CollapseKeepingCounts);
  try {
    requireComplete(part);
  } catch (const Error &error) {
    throw Error(fmt::format("{}: {}", name, error.what()));
  }
  return part;
}

Judgement check(const Profile &before, const Profile &after,
                const Selection &selection, const CheckOptions &options) {
  Judgement view{Diff{selectComplete(before, selection, options.beforeName),
                      selectComplete(after, selection, options.afterName)}};
  view.metrics = selection.metric.empty() ? exactMetrics(view.diff)
                                          : std::vector{selection.metric};
  if (view.metrics.empty()) {
    view.metrics = {view.diff.defaultMetric().name};
    view.warnings.push_back(
        fmt::format("the profiles have no exact counts, so {} is "
                    "checked, which may vary from run to run",
                    view.metrics.front()));
  }
  view.tolerance = {options.threshold.value_or(Tolerance().threshold),
                    options.floor.value_or(Tolerance().floor)};
  view.regressions = bough::check(view.diff, view.metrics, view.tolerance);
  return view;
}

void writeJson(std::ostream &out, const Judgement &view, Spelling spelling) {
  Json json(out, view.diff.tree(), spelling);
  auto writeIncrease = [&](const Increase &increase) {
    if (increase.context != Root)
      json.frame(increase.context);
    json.path(increase.context);
    json.field("metric", increase.metric);
    json.field("inclusive", increase.inclusive);
    writeDelta(json, increase.delta);
  };
  json.object([&] {
    json.field("passed", view.passed());
    json.list("metrics", view.metrics);
    json.field("threshold", view.tolerance.threshold);
    json.field("floor", view.tolerance.floor);
    json.objects("regressions", view.regressions, [&](const Regression &it) {
      writeIncrease(it.cause);
      if (it.effect.context)
        json.key("effect").object([&] { writeIncrease(it.effect); });
    });
    writeWarnings(json, view.diff.before(), view.diff.after(), view.warnings);
  });
}

} // namespace bough::views
