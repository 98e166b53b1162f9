#include "bough/views/History.h"

#include "compare/Benchmarks.h"
#include "compare/ContextPath.h"
#include "compare/Evidence.h"
#include "compare/Explain.h"
#include "model/Decimals.h"
#include "support/Text.h"
#include "views/Archive.h"
#include "views/Asking.h"
#include "views/Costing.h"
#include "views/Json.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <ranges>

namespace bough::views {
namespace {

using Figure = History::Figure;

bool hasFractions(const Profile &profile) {
  return std::ranges::count(profile.metrics(), DecimalSamples) > 0;
}

/// Each figure of `samples` has the unit of the two profiles that it compares.
/// If some are in billionths, as `isDecimal` says by commit, puts all in that.
void uniteSamples(History::Series &series, const std::vector<bool> &isDecimal) {
  if (std::ranges::count(isDecimal, true) == 0)
    return;
  for (auto &[name, description] : series.metrics)
    if (name == DecimalSamples.name)
      description.notation = MetricDescription::Notation::Decimal;
  for (std::size_t commit = 0; commit < isDecimal.size(); ++commit)
    for (auto &[name, figure] : series.commits[commit].figures)
      if (name == DecimalSamples.name && !isDecimal[commit])
        figure.delta = {inBillionths(figure.delta.before),
                        inBillionths(figure.delta.after),
                        figure.delta.noise * Billion};
}

/// Works out the figures of a series. It holds two profiles at a time.
class Follower {
public:
  Follower(const Selection &selection, const HistoryOptions &options,
           std::vector<std::string> &warnings)
      : Chosen(selection), Options(options), Warnings(warnings) {}

  /// None if no revision has the context.
  std::optional<History::Series> follow(const Series &revisions) const {
    std::optional<ContextPath> path;
    for (const Revision &revision : std::views::reverse(revisions))
      if (!Options.context.empty() && !path)
        path = ContextPath::find(read(revision), Options.context);
    if (!Options.context.empty() && !path)
      return std::nullopt;

    History::Series series;
    chooseMetrics(readRepeats(revisions.back()), series);
    std::optional<Profile> previous;
    std::vector<bool> isDecimal;
    for (const Revision &revision : revisions) {
      const std::string &file = revision.inputs.front().front();
      Profile profile = read(revision);
      addWarnings(Warnings, profile.metadata(), file);
      if (!previous && isPerBenchmark(profile))
        Warnings.push_back(remarkOnIterations() +
                           ", summed unless --context names one");
      try {
        if (path)
          profile = path->narrow(profile);
        series.commits.push_back(
            {revision, compare(previous.value_or(profile), profile, series)});
      } catch (const Error &error) {
        throw Error(fmt::format("{}: {}", file, error.what()));
      }
      if (previous && comparesCost(Chosen, {&*previous, &profile}))
        for (const std::string &remark :
             compareBuilds(previous->metadata(), profile.metadata()))
          Warnings.push_back(file + ": " + remark);
      isDecimal.push_back(hasFractions(profile) ||
                          (previous && hasFractions(*previous)));
      previous = profile;
    }
    uniteSamples(series, isDecimal);
    return series;
  }

private:
  Profile read(const Revision &revision) const {
    Profile profile = readRepeats(revision, Chosen.needsTags());
    if (comparesCost(Chosen, {&profile}))
      profile = perBenchmark(profile).value_or(profile);
    return Chosen.apply(profile, SystemFrames::CollapseKeepingCounts);
  }

  double thresholdOf(std::string_view metric) const {
    return Options.threshold.value_or(
        metric == metrics::Cost.name ? CostThreshold : 0.05);
  }

  void chooseMetrics(const Profile &newest, History::Series &series) const {
    std::vector shown{comparesCost(Chosen, {&newest})
                          ? newest.metric(metrics::Cost.name)
                          : Chosen.metricIn(newest)};
    series.threshold = thresholdOf(newest.metrics()[shown.front()].name);
    for (const Metric &count : {metrics::Calls, metrics::Iterations})
      if (MetricId id = newest.findMetric(count.name);
          Chosen.metric.empty() && id && id != shown.front())
        shown.push_back(id);
    for (MetricId id : shown)
      series.metrics.emplace_back(newest.metrics()[id].name,
                                  newest.description(id));
  }

  std::map<std::string, Figure> compare(const Profile &before,
                                        const Profile &after,
                                        const History::Series &series) const {
    std::map<std::string, Figure> figures;
    Diff diff(before, after);
    for (const auto &[name, description] : series.metrics) {
      if (!after.findMetric(name))
        continue;
      Figure &figure = figures[name];
      figure.delta = diff.hasMetric(name) ? diff.total({name})
                                          : Diff(after, after).total({name});
      figure.changed =
          (name == metrics::Cost.name ||
           !comparesCost(Chosen, {&before, &after})) &&
          figure.delta.isSignificant() &&
          std::abs(figure.delta.relativeChange()) > thresholdOf(name);
      if (figure.changed && after.hasContexts())
        figure.cause = findCause(diff, name, figure.delta);
    }
    return figures;
  }

  /// The greatest cause that goes the way of the whole.
  std::vector<std::string> findCause(const Diff &diff,
                                     const std::string &metric,
                                     const Delta &whole) const {
    if (metric == metrics::Cost.name) {
      Explanation found = explain(diff, {metric});
      const std::vector<Place> &places =
          whole.change() > 0 ? found.dearer : found.cheaper;
      if (!places.empty())
        return Names(diff.tree(), Options.spelling)
            .path(places.front().context);
    }
    for (const Cause &cause : diff.causes({metric}).greatest)
      if ((cause.delta.change() > 0) == (whole.change() > 0))
        return Names(diff.tree(), Options.spelling).path(cause.context);
    return {};
  }

  const Selection &Chosen;
  const HistoryOptions &Options;
  std::vector<std::string> &Warnings;
};

void writeCommit(JsonWriter &json, const History::Commit &it) {
  json.field("commit", it.commit);
  json.field("modified", it.modified);
  json.field("committed", it.committed);
  json.field("subject", it.subject);
  json.list("command", it.command);
  writeProperties(json, "parameters", it.parameters);
  json.key("files").array([&] {
    for (const std::vector<std::string> &files : it.inputs)
      json.value(files.front());
  });
  json.key("metrics").object([&] {
    for (const auto &[name, figure] : it.figures)
      json.key(name).object([&] {
        writeDelta(json, figure.delta);
        json.field("changed", figure.changed);
        if (!figure.cause.empty())
          json.list("cause", figure.cause);
      });
  });
}

} // namespace

History history(std::span<const std::string> paths, const Selection &selection,
                const HistoryOptions &options) {
  if (paths.empty() || std::ranges::count(paths, "-") > 0)
    throw Error("name a folder with a stored profile for each commit");
  History view{options.context};
  const std::vector<Series> archive =
      surveyArchive(paths, options.parameters, view.warnings);
  if (archive.empty())
    throw Error(
        fmt::format("{}: there is no complete run{}{}", join(paths, ", "),
                    options.parameters.empty() ? "" : " with that --param",
                    view.warnings.empty() ? "" : "; " + view.warnings.front()));
  const Follower follower(selection, options, view.warnings);
  for (const Series &revisions : archive)
    if (std::optional<History::Series> series = follower.follow(revisions))
      view.series.push_back(std::move(*series));
  if (view.series.empty())
    throw Error(fmt::format("no profile has a context \"{}\"; write names as "
                            "`bough tree` shows them",
                            options.context));
  return view;
}

void writeJson(std::ostream &out, const History &view) {
  JsonWriter json(out);
  json.object([&] {
    json.field("context", view.context);
    json.objects("series", view.series, [&](const History::Series &series) {
      json.objects("commits", series.commits,
                   [&](const History::Commit &it) { writeCommit(json, it); });
    });
    json.list("warnings", view.warnings);
  });
}

} // namespace bough::views
