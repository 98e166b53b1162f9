#include "bough/views/History.h"
#include "Comparing.h"

#include <fmt/format.h>
#include <iostream>

namespace bough::cli {
namespace {

using Series = views::History::Series;
using Commit = views::History::Commit;

class History : public Command {
  void declare(Options &options) override {
    options.arguments("FOLDER", Paths,
                      "Folders of stored profiles, or the files");
    options.text("-c,--context", "NAMES", Wanted.context,
                 "A name, or several as in 'main > parse'.\n"
                 "Default: the whole program");
    options.each(
        "--threshold", "N%",
        [&](const std::string &text) {
          Wanted.threshold = parsePercentage(text);
        },
        "The least change to name. Default: 1% of cost, or 5%");
    options.each(
        "--param", "NAME=VALUE",
        [&](const std::string &text) {
          Wanted.parameters.insert(parseAssignment(text));
        },
        "Take only the runs with this parameter");
    Appearance.declare(options);
    Chosen.declare(options);
  }

  int run() override {
    Wanted.spelling = Appearance.spelling();
    const views::History history = views::history(Paths, Chosen.get(), Wanted);
    for (const std::string &warning : history.warnings)
      printWarning(warning);
    if (Appearance.json) {
      writeJson(std::cout, history);
      return Done;
    }
    for (const Series &series : history.series) {
      std::cout << (&series == &history.series.front() ? "" : "\n");
      printTable(series);
      printChanges(series);
    }
    return Done;
  }

  void printTable(const Series &series) const {
    std::string workload = series.commits.back().workload();
    std::cout << styled(Wanted.context.empty() ? "The whole program"
                                               : printable(Wanted.context),
                        Style::Bold, std::cout)
              << " over " << counted(series.commits.size(), "commit")
              << (workload.empty() ? "" : " of " + printable(workload))
              << "\n\n";

    std::vector<std::string> headings{"commit", "date"};
    for (const auto &[name, metric] : series.metrics)
      headings.insert(headings.end(), {name, ""});
    headings.emplace_back("subject");
    Table table(headings, Overflow::Wrap);
    for (const Commit &commit : series.commits) {
      std::vector cells{commit.label(), commit.committed.substr(0, 10)};
      Style style = Style::Plain;
      for (const auto &[name, metric] : series.metrics) {
        auto found = commit.figures.find(name);
        if (found == commit.figures.end()) {
          cells.resize(cells.size() + 2);
          continue;
        }
        const Delta &delta = found->second.delta;
        cells.push_back(metric.format(delta.after));
        cells.push_back(delta.isSignificant() ? formatRelativeChange(delta)
                                              : "");
        if (found->second.changed)
          style = styleOf(delta);
      }
      cells.push_back(commit.subject);
      if (commit.workload() != workload)
        cells.back() += fmt::format("  [{}]", commit.workload());
      table.add(std::move(cells), style);
    }
    table.print(std::cout);
  }

  void printChanges(const Series &series) const {
    Table table({"changed at", "metric", "before", "after", "", "cause"},
                Overflow::Wrap);
    for (const Commit &commit : series.commits)
      for (const auto &[name, metric] : series.metrics)
        if (auto found = commit.figures.find(name);
            found != commit.figures.end() && found->second.changed) {
          const Delta &delta = found->second.delta;
          table.add({commit.label(), name, metric.format(delta.before),
                     metric.format(delta.after), formatRelativeChange(delta),
                     joinPath(found->second.cause, 70)},
                    styleOf(delta));
        }
    std::cout << '\n';
    table.print(std::cout);
    if (table.empty())
      std::cout << fmt::format("No commit changed it by more than {:g}%\n",
                               100 * series.threshold);
  }

  std::vector<std::string> Paths;
  views::HistoryOptions Wanted;
  Presentation Appearance;
  SelectionOptions Chosen;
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
