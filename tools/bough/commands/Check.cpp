#include "bough/views/Check.h"
#include "Comparing.h"
#include "support/Text.h"

#include <fmt/core.h>
#include <iostream>

namespace bough::cli {
namespace {

class Check : public Command {
  void declare(Options &options) override {
    options.each(
        "--threshold", "N%",
        [&](const std::string &text) {
          Allowed.threshold = parsePercentage(text);
        },
        "Allow a count to grow by this much (default 5%)");
    options.each(
        "--floor", "N",
        [&](const std::string &text) { Allowed.floor = parseCount(text); },
        "Allow it to grow by this much, too (default 100)");
    options.choice("-f,--format", {"text", "markdown", "json"}, Format,
                   "Write");
    options.flag("--markdown", Markdown, "The same as --format markdown");
    Limit.declare(options);
    Appearance.declare(options);
    Sources.declare(options);
  }

  static std::string verdict(const views::Judgement &judged) {
    return fmt::format(
        "{} in {} beyond +{:g}% and +{}",
        judged.passed() ? "No regression"
                        : counted(judged.regressions.size(), "regression"),
        join(judged.metrics, " or "), 100 * judged.tolerance.threshold,
        grouped(judged.tolerance.floor));
  }

  static std::string where(const Presenter &show, const Increase &increase) {
    if (increase.context == Root)
      return "the whole program";
    return show.path(increase.context, 60) +
           (increase.inclusive ? ", with its callees" : "");
  }

  static std::vector<std::string> figures(const Diff &diff,
                                          const Increase &increase) {
    const MetricDescription metric = diff.description(increase.metric);
    return {
        increase.metric, metric.format(increase.delta.before),
        metric.format(increase.delta.after),
        formatRelativeChange(increase.delta, diff.presence(increase.context))};
  }

  void print(const views::Judgement &judged) const {
    const Diff &diff = judged.diff;
    const Presenter show(diff.tree(), judged.metrics.front(), Appearance);
    std::span<const Regression> found = judged.regressions;
    Table table({"metric", "before", "after", "", "context"}, Overflow::Wrap);
    for (const auto &[cause, effect] : Limit.first(found)) {
      std::vector<std::string> cells = figures(diff, cause);
      cells.push_back(where(show, cause));
      if (cause.context != Root && !show.profile.frame(cause.context).isScope())
        if (std::string place =
                describePlace(show.profile.frame(cause.context));
            !place.empty())
          cells.back() += fmt::format("  ({})", place);
      table.add(std::move(cells), Style::Red);
      if (effect.context) {
        cells = figures(diff, effect);
        cells.push_back("  and so: " +
                        show.path(effect.context, 60, cause.context));
        table.add(std::move(cells), Style::Faint);
      }
    }

    std::string summary = printable(verdict(judged));
    if (Markdown || Format == "markdown") {
      std::cout << "**" << escapeMarkdown(summary) << "**\n\n";
      table.printMarkdown(std::cout);
      std::cout << (table.empty() ? "" : "\n");
      for (const std::string &warning : views::warningsOf(diff.after()))
        std::cout << "> " << escapeMarkdown(printable(warning)) << "\n\n";
    } else {
      std::cout << styled(summary, Style::Bold, std::cout)
                << (table.empty() ? "\n" : "\n\n");
      table.print(std::cout);
    }
    Limit.printRest(std::cout, found.size(), "regression");
  }

  int run() override {
    Appearance.json |= Format == "json";
    Allowed.beforeName = Sources.oldPath;
    Allowed.afterName = Sources.newPath;
    auto [before, after] = Sources.load();
    const views::Judgement judged =
        views::check(before, after, Sources.selection(), Allowed);
    Sources.printWarnings(judged.diff);
    for (const std::string &warning : judged.warnings)
      printWarning(warning);
    if (Appearance.json)
      writeJson(std::cout, judged, Appearance.spelling());
    else
      print(judged);
    return judged.passed() ? Done : Regressed;
  }

  views::CheckOptions Allowed;
  std::string Format = "text";
  bool Markdown = false;
  RowLimit Limit;
  Presentation Appearance;
  InputPair Sources;
};

const Register<Check> Entry(
    {Topic::Comparing, "check", "Fail if a program does more work than it did",
     R"(Compares calls, iterations and allocations, which do not depend on the machine or
its load. Each regression is named where it begins, with the greatest that
follows from it beneath.

Exit status: 0 passed, 1 a regression, 2 an error. A profile that is empty, or
whose run was cut short or newly failed, is an error.

  bough baseline profile.bough -o baseline.bough     once, to be committed
  bough check baseline.bough profile.bough --format markdown)"});

} // namespace
} // namespace bough::cli
