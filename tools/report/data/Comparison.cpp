#include "Comparison.h"

#include "Outline.h"
#include "Parts.h"
#include "bough/views/Diff.h"

#include <optional>

namespace bough::report {
namespace {

constexpr const char *CauseKinds[] = {"self", "executed", "spread", "new",
                                      "removed"};
constexpr const char *Reasons[] = {"code", "iterations", "calls", "inside"};

template <typename Figure>
Column<ContextId, Value> project(const Column<ContextId, Delta> &deltas,
                                 Figure figure) {
  Column<ContextId, Value> values;
  for (const Delta &delta : deltas)
    values.push_back(std::invoke(figure, delta));
  return values;
}

/// A change counts for more than a cost of the same size.
double weightOf(const Delta &delta, const Delta &total) {
  Value whole = std::max(total.before, total.after);
  return shareOf(std::max(delta.before, delta.after), whole) +
         (delta.isSignificant() ? 10 * shareOf(delta.change(), whole) : 0);
}

class Comparison {
public:
  Comparison(const Diff &diff, const Room &room)
      : Difference(diff), Tree(diff.tree()), Limits(room), Frames(Tree) {
    for (const Metric &metric : Tree.metrics())
      if (diff.hasMetric(metric.name))
        Metrics.push_back(metric);
  }

  void write(JsonWriter &json) {
    json.field("defaultMetric", Difference.defaultMetric().name);
    std::optional<Outline> outline;
    if (Tree.hasContexts()) {
      outline.emplace(Tree, rankContexts(), Limits.contexts);
      json.key("tree").object([&] { writeTree(json, *outline); });
    }
    json.objects("metrics", Metrics, [&](const Metric &metric) {
      json.field("name", metric.name);
      json.field("unit", unitOf(Difference.description(metric.name)));
      writeDelta(json, "total", Difference.total({metric.name}));
      writeFunctions(json, metric.name);
      if (outline)
        writeCauses(json, metric.name, *outline);
    });
    json.field("moveCount", Difference.moves().size());
    json.objects("moves", firstFindings(Difference.moves()),
                 [&](const Move &move) {
                   json.field("renamed", move.renamed);
                   Frames.writePath(json, "from", move.from);
                   Frames.writePath(json, "to", move.to);
                 });
    Frames.write(json);
  }

private:
  Ranking<ContextId> rankContexts() const {
    Ranking<ContextId> ranking(Tree.size());
    for (const Metric &metric : Metrics) {
      Delta total = Difference.total({metric.name});
      Diff::Contexts deltas = Difference.contexts({metric.name});
      for (ContextId context : Tree.contexts())
        ranking.claim(context, weightOf(deltas.inclusive[context], total));
    }
    return ranking;
  }

  void writeTree(JsonWriter &json, const Outline &outline) {
    outline.write(json, Frames);
    Column<ContextId, Value> presence(Tree.size());
    for (ContextId context : Tree.contexts())
      presence[context] = static_cast<Value>(Difference.presence(context));
    outline.writeOwn(json, "presence", presence);

    for (const Metric &count : {metrics::Calls, metrics::Iterations})
      json.key(count.name).object([&] {
        Column<ContextId, Delta> counts = Difference.counts(count);
        outline.writeOwn(json, "before", project(counts, &Delta::before));
        outline.writeOwn(json, "after", project(counts, &Delta::after));
      });
    json.objects("costs", Metrics, [&](const Metric &metric) {
      Diff::Contexts deltas = Difference.contexts({metric.name});
      for (auto side : {&Delta::before, &Delta::after})
        json.key(side == &Delta::before ? "before" : "after").object([&] {
          outline.writeCosts(json, project(deltas.self, side),
                             project(deltas.inclusive, side));
        });
      outline.writeOwn(json, "selfSignificant",
                       project(deltas.self, &Delta::isSignificant));
      outline.writeOwn(json, "significant",
                       project(deltas.inclusive, &Delta::isSignificant));
    });
  }

  void writeFunctions(JsonWriter &json, const std::string &metric) {
    using RowId = Id<struct RowTag>;
    const views::Difference found =
        views::diff(Difference, metric, {views::DiffOptions::By::Function});
    const std::vector<Diff::Function> &functions = found.functions;
    Ranking<RowId> ranking(functions.size());
    for (std::size_t row = 0; row < functions.size(); ++row)
      ranking.claim(RowId(row),
                    weightOf(functions[row].inclusive, found.total));
    std::vector<RowId> rows = ranking.heaviest(Limits.frames);
    json.field("omittedFunctions", functions.size() - rows.size());
    json.objects("functions", rows, [&](RowId row) {
      const Diff::Function &function = functions[row.index];
      json.field("frame", Frames.row(function.frame));
      json.field("presence", static_cast<int>(function.presence));
      writeDelta(json, "self", function.self);
      writeDelta(json, "inclusive", function.inclusive);
      writeDelta(json, "calls", function.calls);
    });
  }

  void writeCauses(JsonWriter &json, const std::string &metric,
                   const Outline &outline) {
    const views::Difference found =
        views::diff(Difference, metric, {.causes = MostFindings});
    if (found.explanation)
      writePlaces(json, *found.explanation, Frames);
    json.field("causeCount", found.causeCount);
    json.objects("causes", found.causes, [&](const Cause &cause) {
      json.field("kind", CauseKinds[static_cast<int>(cause.kind)]);
      json.field("row", outline.row(cause.context));
      Frames.writePath(json, "path", cause.context);
      writeDelta(json, "delta", cause.delta);
    });
  }

  const Diff &Difference;
  const Profile &Tree;
  Room Limits;
  FrameTable Frames;
  std::vector<Metric> Metrics;
};

} // namespace

void writeDelta(JsonWriter &json, std::string_view name, const Delta &delta) {
  json.key(name).array([&] {
    json.value(delta.before);
    json.value(delta.after);
    json.value(int(delta.isSignificant()));
  });
}

void writePlaces(JsonWriter &json, const Explanation &explanation,
                 FrameTable &frames) {
  std::vector<Place> places;
  for (const std::vector<Place> *side :
       {&explanation.dearer, &explanation.cheaper})
    std::ranges::copy(firstFindings(*side), std::back_inserter(places));
  json.field("placeCount",
             explanation.dearer.size() + explanation.cheaper.size());
  json.objects("places", places, [&](const Place &place) {
    frames.writePath(json, "path", place.context);
    json.field("presence", static_cast<int>(place.presence));
    json.field("change", place.change);
    json.field("reason", Reasons[static_cast<int>(place.reason)]);
    json.field("callee", frames.row(place.callee));
    writeDelta(json, "count", place.count);
  });
}

void writeDiff(JsonWriter &json, const Diff &diff, const Room &room) {
  Comparison(diff, room).write(json);
}

void writeGrowth(JsonWriter &json, const Growth &growth) {
  const Profile &tree = growth.tree;
  std::size_t growing =
      std::ranges::count_if(growth.curves, [](const Growth::Curve &curve) {
        return curve.fit.complexity != Complexity::Constant;
      });
  FrameTable frames(tree);
  json.list("sizes", growth.sizes);
  json.field("contexts", growth.curves.size());
  json.field("growing", growing);
  json.objects(
      "curves", firstFindings(std::span(growth.curves).first(growing)),
      [&](const Growth::Curve &curve) {
        frames.writePath(json, "path", curve.context);
        json.field("growth", nameOf(curve.fit.complexity));
        json.field("quality", curve.fit.quality);
        json.field("begins", curve.begins);
        json.field("metric", curve.metric);
        json.field("unit", unitOf(tree.description(tree.metric(curve.metric))));
        json.list("values", curve.values);
      });
  frames.write(json);
}

} // namespace bough::report
