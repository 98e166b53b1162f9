#include "bough/Diff.h"

#include "bough/CallGraph.h"
#include "compare/DiffFigures.h"
#include "compare/Moves.h"
#include "compare/Repeats.h"
#include "model/Descriptions.h"
#include "support/Text.h"
#include "transform/Units.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace bough {
namespace {

/// How many standard errors of sampling a change must exceed. A diff asks the
/// question of hundreds of contexts, so the usual two would be too few.
constexpr double SamplingSigmas = 3.5;

Value toValue(long double number) {
  return std::llround(std::clamp<long double>(number, -INT64_MAX, INT64_MAX));
}

std::string listMetrics(const Profile &profile) {
  std::vector<std::string> names;
  for (const Metric &metric : profile.metrics())
    names.push_back(metric.name);
  return names.empty() ? "none" : join(names, ", ");
}

std::vector<Metric> commonMetrics(const Profile &before, const Profile &after) {
  std::vector<Metric> common;
  std::ranges::set_intersection(before.metrics(), after.metrics(),
                                std::back_inserter(common));
  if (common.empty())
    throw Error(
        fmt::format("the profiles have no metric in common: the old one "
                    "has {}; the new one has {}",
                    listMetrics(before), listMetrics(after)));
  // Of these, the last that both have comes first. A preferred metric that has
  // fallen to zero is not the new profile's default, but is still the news.
  const Metric &was = before.metrics()[before.defaultMetric()],
               &is = after.metrics()[after.defaultMetric()];
  for (const Metric &wish :
       {was, was.name == after.metadata().preferredMetric ? was : is,
        metrics::Cost})
    if (auto preferred = std::ranges::find(common, wish);
        preferred != common.end())
      std::rotate(common.begin(), preferred, preferred + 1);
  return common;
}

double totalOf(std::span<const Profile> runs, std::string_view metric) {
  double total = 0;
  for (const Profile &run : runs)
    total += run.total(run.metric(metric));
  return total;
}

/// What one sample weighs, or zero if `name` is not sampled.
double sampleWeight(std::span<const Profile> runs, std::string_view name) {
  const Profile &first = runs.front();
  const MetricDescription &description = first.description(first.metric(name));
  if (description.accuracy != MetricDescription::Accuracy::Sampled ||
      !first.findMetric(description.sampleCount))
    return 0;
  return std::abs(totalOf(runs, name)) /
         std::max(totalOf(runs, description.sampleCount), 1.0);
}

/// A column of figures, over the runs of one side.
struct Observations {
  std::vector<Value> sum;
  /// Summed squares of the deviations from the mean. Empty for a single run.
  std::vector<double> scatter;
};

template <typename Figures>
Observations observe(std::span<const Profile> runs, std::string_view metric,
                     const Figures &figures) {
  Observations result{figures(runs[0], runs[0].metric(metric))};
  for (std::size_t seen = 1; seen < runs.size(); ++seen) {
    std::vector<Value> values = figures(runs[seen], runs[seen].metric(metric));
    result.scatter.resize(values.size());
    for (std::size_t row = 0; row < values.size(); ++row) {
      double deviation = values[row] - double(result.sum[row]) / seen;
      result.scatter[row] += deviation * deviation * seen / (seen + 1);
      result.sum[row] += values[row];
    }
  }
  return result;
}

/// The contexts at or below which any of `runs` has a value.
Column<ContextId, char> occupied(std::span<const Profile> runs) {
  const Profile &tree = runs.front();
  Column<ContextId, char> set(tree.size());
  for (const Profile &run : runs)
    for (MetricId metric : run.metrics().ids())
      for (ContextId context : tree.contexts())
        set[context] |= run.self(metric)[context] != 0;
  for (ContextId context : tree.contextsBottomUp())
    set[tree.parent(context)] |= set[context];
  return set;
}

Presence presenceOf(bool before, bool after) {
  if (before == after)
    return Presence::Both;
  return after ? Presence::New : Presence::Removed;
}

template <typename IdType>
Column<IdType, Delta> indexBy(std::vector<Delta> deltas) {
  Column<IdType, Delta> column;
  column.swap(deltas);
  return column;
}

template <typename Row>
std::vector<Value> project(const std::vector<Row> &rows, Value Row::*field) {
  std::vector<Value> values;
  values.reserve(rows.size());
  for (const Row &row : rows)
    values.push_back(row.*field);
  return values;
}

} // namespace

Value Delta::change() const {
  Value difference = 0;
  if (__builtin_sub_overflow(after, before, &difference) ||
      difference == INT64_MIN)
    return after > before ? INT64_MAX : -INT64_MAX;
  return difference;
}

double Delta::relativeChange() const {
  return after == before ? 0 : change() / std::abs(double(before));
}

bool Delta::isSignificant() const { return std::abs(change()) > noise; }

Diff::Diff(const Profile &before, const Profile &after) {
  const std::vector<Profile> sides = inCommonUnits(std::vector{before, after});
  Common = commonMetrics(sides[0], sides[1]);
  // The new build comes first, so that its files and lines are shown.
  std::vector<Profile> runs = splitRepeats(sides[1]);
  std::ptrdiff_t afterCount = runs.size();
  std::ranges::move(splitRepeats(sides[0]), std::back_inserter(runs));
  runs = align(runs);
  After = {{runs.begin(), runs.begin() + afterCount},
           countRepeats(after.metadata()),
           after.metadata()};
  Before = {{runs.begin() + afterCount, runs.end()},
            countRepeats(before.metadata()),
            before.metadata()};

  Column<ContextId, char> was = occupied(Before.runs),
                          is = occupied(After.runs);
  Presences.resize(was.size());
  for (ContextId context : tree().contexts())
    Presences[context] = presenceOf(was[context], is[context]);
  if (std::ranges::count(Presences, Presence::Removed) == 0)
    return;

  const Metric &exactest =
      hasMetric(metrics::Calls.name) ? metrics::Calls : defaultMetric();
  auto weight = compare({exactest.name}, &Profile::inclusive);
  auto [moves, carried] =
      findMoves(tree(), Presences, indexBy<ContextId>(std::move(weight)));
  Moves = std::move(moves);
  Carried = std::move(carried);
}

bool Diff::hasMetric(std::string_view name) const {
  return std::ranges::count(Common, name, &Metric::name) > 0;
}

const Metric &Diff::common(std::string_view name) const {
  auto metric = std::ranges::find(Common, name, &Metric::name);
  if (metric == Common.end())
    throw Error(fmt::format("the profiles do not both have the metric \"{}\": "
                            "the old one has {}; the new one has {}",
                            name, listMetrics(Before.runs.front()),
                            listMetrics(tree())));
  return *metric;
}

MetricDescription Diff::description(std::string_view name) const {
  common(name);
  const Profile &old = Before.runs.front();
  return weakerOf(old.description(old.metric(name)),
                  tree().description(tree().metric(name)));
}

std::vector<Delta> Diff::compare(const Measure &measure,
                                 const Figures &figures) const {
  const Metric &metric = common(measure.metric);
  Observations old = observe(Before.runs, metric.name, figures),
               now = observe(After.runs, metric.name, figures);

  // A sum over repeats becomes a figure by these factors.
  long double newScale = 1.0L / After.repeats, oldScale = 1.0L / Before.repeats;
  if (measure.normalize)
    if (double total = totalOf(Before.runs, metric.name); total != 0)
      oldScale = newScale * totalOf(After.runs, metric.name) / total;

  // A count of samples has a variance equal to itself.
  double oldWeight =
             sampleWeight(Before.runs, metric.name) * oldScale * oldScale,
         newWeight =
             sampleWeight(After.runs, metric.name) * newScale * newScale;
  // The variance of the repeats is pooled, as in Student's t test.
  std::size_t freedom = Before.runs.size() + After.runs.size() - 2;
  double perScatter = freedom == 0
                          ? 0
                          : std::pow(criticalT(freedom), 2) / freedom *
                                (1.0 / Before.repeats + 1.0 / After.repeats);
  double oldStretch = std::pow(oldScale * Before.repeats, 2);

  std::vector<Delta> deltas(now.sum.size());
  for (std::size_t row = 0; row < deltas.size(); ++row) {
    Value was = old.sum[row], is = now.sum[row];
    double sampling = SamplingSigmas * SamplingSigmas *
                      (oldWeight * std::abs(was) + newWeight * std::abs(is));
    double scatter = (old.scatter.empty() ? 0 : old.scatter[row] * oldStretch) +
                     (now.scatter.empty() ? 0 : now.scatter[row]);
    deltas[row] = {oldScale == 1 ? was : toValue(was * oldScale),
                   newScale == 1 ? is : toValue(is * newScale),
                   std::sqrt(std::max(sampling, scatter * perScatter))};
  }
  return deltas;
}

void Diff::carryAlong(Column<ContextId, Value> &self) const {
  for (auto [from, to] : Carried)
    self[to] += std::exchange(self[from], 0);
}

Delta Diff::total(const Measure &measure) const {
  return compare(measure, [](const Profile &run, MetricId metric) {
    return std::vector{run.total(metric)};
  })[0];
}

Diff::Contexts Diff::contexts(const Measure &measure, bool followMoves) const {
  auto self = [&](const Profile &run, MetricId metric) {
    Column<ContextId, Value> values = run.selfCost(metric);
    if (followMoves)
      carryAlong(values);
    return values;
  };
  auto inclusive = [&](const Profile &run, MetricId metric) {
    Column<ContextId, Value> values = self(run, metric);
    for (ContextId context : run.contextsBottomUp())
      values[run.parent(context)] += values[context];
    return values;
  };
  return {indexBy<ContextId>(compare(measure, self)),
          indexBy<ContextId>(compare(measure, inclusive))};
}

Column<ContextId, Delta> Diff::counts(const Metric &metric) const {
  if (!hasMetric(metric.name))
    return Column<ContextId, Delta>(tree().size());
  return indexBy<ContextId>(
      compare({metric.name}, [&](const Profile &run, MetricId id) {
        Column<ContextId, Value> values = run.self(id);
        carryAlong(values);
        return values;
      }));
}

std::vector<Diff::Function> Diff::functions(const Measure &measure) const {
  auto compareCosts = [&](const Measure &what, Value Cost::*field) {
    return indexBy<FrameId>(
        compare(what, [&](const Profile &run, MetricId metric) {
          return project(functionCosts(run, metric), field);
        }));
  };
  Column<FrameId, Delta> self = compareCosts(measure, &Cost::self),
                         inclusive = compareCosts(measure, &Cost::inclusive),
                         calls(self.size());
  if (hasMetric(metrics::Calls.name))
    calls = compareCosts({metrics::Calls.name}, &Cost::self);

  Column<FrameId, char> was(self.size()), is(self.size());
  for (ContextId context : tree().contexts()) {
    was[tree().frameId(context)] |= presence(context) != Presence::New;
    is[tree().frameId(context)] |= presence(context) != Presence::Removed;
  }
  std::vector<Function> functions;
  for (FrameId frame : self.ids())
    if (!tree().frames()[frame].owner)
      functions.push_back({frame, presenceOf(was[frame], is[frame]),
                           self[frame], inclusive[frame], calls[frame]});
  return functions;
}

std::vector<Diff::Edge> Diff::edges(const Measure &measure) const {
  common(measure.metric);
  std::map<const Profile *, CallGraph> graphs;
  std::vector<std::pair<FrameId, FrameId>> ends;
  for (const Side *side : {&Before, &After})
    for (const Profile &run : side->runs) {
      auto graph = graphs.try_emplace(&run, run, run.metric(measure.metric));
      for (const CallGraph::Edge &edge : graph.first->second.edges())
        ends.emplace_back(edge.caller, edge.callee);
    }
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());

  auto compareEdges = [&](const Measure &what, Value CallGraph::Edge::*field) {
    return compare(what, [&](const Profile &run, MetricId) {
      std::vector<Value> values(ends.size());
      std::size_t row = 0;
      for (const CallGraph::Edge &edge : graphs.at(&run).edges()) {
        while (ends[row] != std::pair(edge.caller, edge.callee))
          ++row;
        values[row] = edge.*field;
      }
      return values;
    });
  };
  std::vector<Delta> cost = compareEdges(measure, &CallGraph::Edge::cost),
                     calls(ends.size());
  if (hasMetric(metrics::Calls.name))
    calls = compareEdges({metrics::Calls.name}, &CallGraph::Edge::calls);

  std::vector<Edge> edges;
  for (std::size_t row = 0; row < ends.size(); ++row) {
    // An edge with calls and no sample is neither new nor removed for that.
    const Delta &count = calls[row];
    const Delta &witness = count.before || count.after ? count : cost[row];
    edges.push_back({ends[row].first, ends[row].second,
                     presenceOf(witness.before != 0, witness.after != 0),
                     cost[row], count});
  }
  return edges;
}

std::vector<Delta>
detail::DiffFigures::sums(const Diff &diff, const Diff::Measure &measure,
                          std::span<const std::vector<ContextId>> groups) {
  return diff.compare(measure, [&](const Profile &run, MetricId metric) {
    Column<ContextId, Value> inclusive = run.inclusive(metric);
    std::vector<Value> sums;
    for (const std::vector<ContextId> &group : groups) {
      sums.push_back(0);
      for (ContextId context : group)
        sums.back() += inclusive[context];
    }
    return sums;
  });
}

Column<ContextId, Delta> detail::DiffFigures::recursiveCalls(const Diff &diff) {
  if (!diff.hasMetric(metrics::Calls.name) || !diff.tree().hasContexts())
    return Column<ContextId, Delta>(diff.tree().size());
  return indexBy<ContextId>(
      diff.compare({metrics::Calls.name}, [&](const Profile &run, MetricId id) {
        Column<ContextId, Value> values(run.size());
        for (const CrossCall &call : run.crossCalls())
          if (call.metric == id)
            values[call.callee] += call.value;
        diff.carryAlong(values);
        return values;
      }));
}

} // namespace bough
