#include "bough/views/Diff.h"

#include "compare/EditScript.h"
#include "compare/Explain.h"
#include "compare/Repeats.h"
#include "views/Asking.h"
#include "views/Costing.h"

#include <algorithm>

namespace bough::views {
namespace {

using By = DiffOptions::By;

/// Puts the greatest change first, whatever its sign.
template <typename Item, typename DeltaOf>
void sortByChange(std::vector<Item> &items, DeltaOf deltaOf) {
  std::ranges::stable_sort(items, std::greater(), [&](const Item &item) {
    return std::abs(deltaOf(item).change());
  });
}

void addCauses(Difference &view, const Diff::Measure &measure) {
  const Diff &diff = view.diff;
  const std::size_t limit = view.options.causes;
  const auto [causes, count] =
      diff.causes(measure, limit > 0 ? limit : SIZE_MAX);
  view.causeCount = count;
  for (const Cause &cause : causes)
    view.causes.push_back({cause});
  if (!diff.hasMetric(metrics::Calls.name))
    return;
  const Column<ContextId, Delta> calls = diff.counts(metrics::Calls),
                                 iterations = diff.counts(metrics::Iterations);
  for (Difference::CauseRow &row : view.causes) {
    bool isLoop = diff.tree().frame(row.context).kind == FrameKind::Loop;
    row.times = (isLoop ? iterations : calls)[row.context];
  }
}

void writeEdits(Json &json, std::span<const Difference::Edit> edits) {
  json.field("distance", edits.size());
  json.objects("edits", edits, [&](Difference::Edit edit) {
    json.field("kind", !edit.from ? "insert" : !edit.to ? "delete" : "rename");
    if (edit.from)
      json.path(edit.from, "from");
    if (edit.to)
      json.path(edit.to, "to");
  });
}

void writeRows(Json &json, const Difference &view) {
  constexpr const char *kinds[] = {"self", "executed", "spread", "new",
                                   "removed"};
  const By by = view.options.by;
  const bool countsCalls = view.diff.hasMetric(metrics::Calls.name);
  if (by == By::Cause)
    json.objects("causes", view.causes, [&](const Cause &cause) {
      json.frame(cause.context);
      json.path(cause.context);
      json.field("cause", kinds[static_cast<int>(cause.kind)]);
      writeDelta(json, cause.delta);
    });
  if (by == By::Context)
    json.objects("contexts", view.contexts, [&](const auto &row) {
      json.place(row.context);
      json.frame(row.context);
      json.field("presence", nameOf(view.diff.presence(row.context)));
      writeDelta(json, "self", row.self);
      writeDelta(json, "inclusive", row.inclusive);
    });
  if (by == By::Cause || by == By::Function)
    json.objects("functions", view.functions, [&](const Diff::Function &row) {
      json.frame(row.frame);
      json.field("presence", nameOf(row.presence));
      writeDelta(json, "self", row.self);
      writeDelta(json, "inclusive", row.inclusive);
      if (countsCalls)
        writeDelta(json, "calls", row.calls);
    });
  if (by == By::Edge)
    json.objects("edges", view.edges, [&](const Diff::Edge &row) {
      json.field("caller", json.names[row.caller]);
      json.field("callee", json.names[row.callee]);
      json.field("presence", nameOf(row.presence));
      writeDelta(json, "inclusive", row.cost);
      if (countsCalls)
        writeDelta(json, "calls", row.calls);
    });
  if (by == By::Edit)
    writeEdits(json, view.edits);
}

} // namespace

Diff compare(const Profile &before, const Profile &after,
             const Selection &selection) {
  constexpr SystemFrames system = SystemFrames::CollapseKeepingCounts;
  return {selectPart(before, selection, system),
          selectPart(after, selection, system)};
}

Difference diff(const Profile &before, const Profile &after,
                const Selection &selection, const DiffOptions &options) {
  const Sides sides(before, after, selection, /*judged=*/false);
  Difference view =
      diff({sides.before, sides.after}, selection.metric, options);
  view.remarks = sides.remarks;
  return view;
}

Difference diff(const Diff &compared, const std::string &metric,
                const DiffOptions &options) {
  const Diff::Measure measure{metric.empty() ? compared.defaultMetric().name
                                             : metric,
                              options.normalize};
  Difference view{compared,
                  measure.metric,
                  options,
                  compared.total(measure),
                  countRepeats(compared.before()),
                  countRepeats(compared.after())};
  if (options.by == By::Cause)
    addCauses(view, measure);
  if (options.by == By::Cause && measure.metric == metrics::Cost.name &&
      compared.tree().hasContexts())
    view.explanation = explain(compared, measure);
  if (options.by == By::Context) {
    const Diff::Contexts deltas = compared.contexts(measure);
    view.contexts.reserve(compared.tree().size());
    for (ContextId context : compared.tree().contexts())
      view.contexts.push_back(
          {context, deltas.self[context], deltas.inclusive[context]});
  }
  if (options.by == By::Function ||
      (options.by == By::Cause && options.causes == 0)) {
    view.functions = compared.functions(measure);
    sortByChange(view.functions,
                 [](const Diff::Function &it) { return it.self; });
  }
  if (options.by == By::Edge) {
    view.edges = compared.edges(measure);
    sortByChange(view.edges, [](const Diff::Edge &it) { return it.cost; });
  }
  if (options.by == By::Edit)
    for (auto [from, to] : editScript(compared))
      view.edits.push_back({from, to});
  return view;
}

void writeJson(std::ostream &out, const Difference &view, Spelling spelling) {
  const Profile &tree = view.diff.tree();
  Json json(out, tree, spelling);
  json.object([&] {
    json.field("metric", view.metric);
    json.field("unit", tree.metrics()[tree.metric(view.metric)].unit);
    json.field("normalized", view.options.normalize);
    writeDelta(json, "total", view.total);
    if (view.explanation)
      writeExplanation(json, *view.explanation, view.total.change());
    writeRows(json, view);
    json.objects("moves", view.diff.moves(), [&](const Move &move) {
      json.field("kind", move.renamed ? "renamed" : "moved");
      json.path(move.from, "from");
      json.path(move.to, "to");
    });
    json.list("remarks", view.remarks);
    writeWarnings(json, view.diff.before(), view.diff.after());
  });
}

} // namespace bough::views
