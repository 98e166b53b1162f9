#include "Archive.h"
#include "Comparing.h"
#include "analysis/ContextPath.h"
#include "bough/Traversal.h"
#include "support/Text.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>
#include <iostream>
#include <ranges>

namespace bough::cli {
namespace {

/// One metric at one commit.
struct Figure {
  /// From the commit before. Both sides are alike if that lacks the metric.
  Delta delta;
  bool changed = false;
  /// If it changed, the context that has most to do with that.
  std::string causeText;
  std::vector<std::string> causePath;
};

/// A series with its figures, by measurement and then by the metric's name.
struct Timeline {
  Series series;
  std::vector<Metric> metrics;
  std::vector<std::map<std::string, Figure>> figures;
};

class History : public Command {
  void declare(Options &options) override {
    options.arguments("FOLDER", Paths,
                      "Folders of stored profiles, or the files");
    options.text("-c,--context", "NAMES", Context,
                 "A name, or several as in 'main > parse'.\n"
                 "Default: the whole program");
    options.each(
        "--threshold", "N%",
        [&](const std::string &text) { Threshold = parsePercentage(text); },
        "The least change to name. Default: 5%");
    options.each(
        "--param", "NAME=VALUE",
        [&](const std::string &text) {
          Parameters.insert(parseAssignment(text));
        },
        "Take only the runs with this parameter");
    Appearance.declare(options);
    Chosen.declare(options);
  }

  int run() override {
    if (Paths.empty() || std::ranges::count(Paths, "-") > 0)
      throw Error("name a folder with a stored profile for each commit");
    std::vector<Series> archive = surveyArchive(Paths, Parameters);
    if (archive.empty())
      throw Error(fmt::format("{}: there is no complete run{}",
                              join(Paths, ", "),
                              Parameters.empty() ? "" : " with that --param"));
    std::vector<Timeline> timelines;
    for (const Series &series : archive)
      if (std::optional<Timeline> timeline = follow(series))
        timelines.push_back(std::move(*timeline));
    if (timelines.empty())
      throw Error(fmt::format("no profile has a context \"{}\"; write names as "
                              "`bough tree` shows them",
                              Context));
    if (Appearance.json) {
      write(timelines);
      return Done;
    }
    for (const Timeline &timeline : timelines) {
      std::cout << (&timeline == &timelines.front() ? "" : "\n");
      printTable(timeline);
      printChanges(timeline);
    }
    return Done;
  }

  /// None if no measurement has the context. Two profiles are held at a time.
  std::optional<Timeline> follow(const Series &series) const {
    Timeline timeline{series, metricsOf(series.back().read())};
    std::optional<ContextPath> path;
    for (const Measurement &measurement : std::views::reverse(series))
      if (!Context.empty() && !path)
        path = ContextPath::find(Chosen.apply(measurement.read()), Context);
    if (!Context.empty() && !path)
      return std::nullopt;

    std::optional<Profile> previous;
    for (const Measurement &measurement : series) {
      std::string file = measurement.inputs.front().front();
      Profile profile = Chosen.apply(measurement.read());
      printWarnings(profile, file + ": ");
      try {
        if (path)
          profile = path->narrow(profile);
        timeline.figures.push_back(
            compare(previous.value_or(profile), profile, timeline.metrics));
      } catch (const Error &error) {
        throw Error(fmt::format("{}: {}", file, error.what()));
      }
      previous = profile;
    }
    return timeline;
  }

  /// The metric that was named, or else the default and the exact counts.
  std::vector<Metric> metricsOf(const Profile &newest) const {
    std::vector shown{newest.metrics()[Chosen.metric(newest)]};
    for (const Metric &count : {metrics::Calls, metrics::Iterations})
      if (Chosen.metricName().empty() && count != shown.front() &&
          newest.findMetric(count.name))
        shown.push_back(count);
    return shown;
  }

  std::map<std::string, Figure> compare(const Profile &before,
                                        const Profile &after,
                                        std::span<const Metric> metrics) const {
    std::map<std::string, Figure> figures;
    Diff diff(before, after);
    for (const auto &[name, unit] : metrics) {
      if (!after.findMetric(name))
        continue;
      Figure &figure = figures[name];
      figure.delta = diff.hasMetric(name) ? diff.total({name})
                                          : Diff(after, after).total({name});
      figure.changed = figure.delta.isSignificant() &&
                       std::abs(figure.delta.relativeChange()) > Threshold;
      if (figure.changed && after.hasContexts())
        findCause(diff, name, figure);
    }
    return figures;
  }

  void findCause(const Diff &diff, const std::string &metric,
                 Figure &figure) const {
    for (const Cause &cause : diff.causes({metric}).greatest) {
      if ((cause.delta.change() > 0) != (figure.delta.change() > 0))
        continue;
      View view(diff.tree(), diff.tree().metric(metric), Appearance);
      figure.causeText = view.path(cause.context, 70);
      for (ContextId step : PathToRoot(diff.tree(), cause.context))
        figure.causePath.push_back(view.name(step));
      std::ranges::reverse(figure.causePath);
      return;
    }
  }

  void printTable(const Timeline &timeline) const {
    const Series &series = timeline.series;
    std::string workload = series.back().workload();
    std::cout << styled(Context.empty() ? "The whole program"
                                        : printable(Context),
                        Style::Bold, std::cout)
              << " over " << counted(series.size(), "commit")
              << (workload.empty() ? "" : " of " + printable(workload))
              << "\n\n";

    std::vector<std::string> headings{"commit", "date"};
    for (const Metric &metric : timeline.metrics)
      headings.insert(headings.end(), {metric.name, ""});
    headings.emplace_back("subject");
    Table table(headings, Overflow::Wrap);
    for (std::size_t row = 0; row < series.size(); ++row) {
      const Measurement &measurement = series[row];
      std::vector cells{measurement.label(),
                        measurement.committed.substr(0, 10)};
      Style style = Style::Plain;
      for (const Metric &metric : timeline.metrics) {
        auto found = timeline.figures[row].find(metric.name);
        if (found == timeline.figures[row].end()) {
          cells.resize(cells.size() + 2);
          continue;
        }
        const Delta &delta = found->second.delta;
        cells.push_back(formatValue(delta.after, metric));
        cells.push_back(delta.isSignificant() ? formatRelativeChange(delta)
                                              : "");
        if (found->second.changed)
          style = styleOf(delta);
      }
      cells.push_back(measurement.subject);
      if (measurement.workload() != workload)
        cells.back() += fmt::format("  [{}]", measurement.workload());
      table.add(std::move(cells), style);
    }
    table.print(std::cout);
  }

  void printChanges(const Timeline &timeline) const {
    Table table({"changed at", "metric", "before", "after", "", "cause"},
                Overflow::Wrap);
    for (std::size_t row = 0; row < timeline.series.size(); ++row)
      for (const Metric &metric : timeline.metrics)
        if (auto found = timeline.figures[row].find(metric.name);
            found != timeline.figures[row].end() && found->second.changed) {
          const Delta &delta = found->second.delta;
          table.add({timeline.series[row].label(), metric.name,
                     formatValue(delta.before, metric),
                     formatValue(delta.after, metric),
                     formatRelativeChange(delta), found->second.causeText},
                    styleOf(delta));
        }
    std::cout << '\n';
    table.print(std::cout);
    if (table.empty())
      std::cout << fmt::format("No commit changed it by more than {:g}%\n",
                               100 * Threshold);
  }

  void write(std::span<const Timeline> timelines) const {
    JsonWriter json(std::cout);
    json.object([&] {
      json.field("context", Context);
      json.objects("series", timelines, [&](const Timeline &timeline) {
        json.objects("commits",
                     std::views::iota(std::size_t{0}, timeline.series.size()),
                     [&](std::size_t row) {
                       writeMeasurement(json, timeline.series[row]);
                       writeFigures(json, timeline.figures[row]);
                     });
      });
    });
  }

  static void writeMeasurement(JsonWriter &json, const Measurement &it) {
    json.field("commit", it.commit);
    json.field("modified", it.modified);
    json.field("committed", it.committed);
    json.field("subject", it.subject);
    json.list("command", it.command);
    json.key("parameters").object([&] {
      for (const auto &[name, value] : it.parameters)
        json.field(name, value);
    });
    json.key("files").array([&] {
      for (const Files &files : it.inputs)
        json.value(files.front().native());
    });
  }

  static void writeFigures(JsonWriter &json,
                           const std::map<std::string, Figure> &figures) {
    json.key("metrics").object([&] {
      for (const auto &[name, figure] : figures)
        json.key(name).object([&] {
          writeDelta(json, figure.delta);
          json.field("changed", figure.changed);
          if (!figure.causePath.empty())
            json.list("cause", figure.causePath);
        });
    });
  }

  std::vector<std::string> Paths;
  std::string Context;
  double Threshold = 0.05;
  Properties Parameters;
  Presentation Appearance;
  Selection Chosen{SystemFrames::CollapseKeepingCounts};
};

const Register<History> Entry(
    {Topic::Comparing, "history",
     "A context's cost over the commits, and where it changed",
     R"(Reads the profiles that `bough record` stored at each commit, and compares each
with the one before as `bough diff` does. Figures are inclusive, and the mean of
a commit's runs. A `+` marks a commit that was measured with changes on top.

  bough record -o archive/$(git rev-parse --short HEAD).bough -- ./app
  bough history archive
  bough history archive --context 'validate > hash' --metric calls)"});

} // namespace
} // namespace bough::cli
