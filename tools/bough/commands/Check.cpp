#include "bough/views/Check.h"
#include "VerdictText.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <iostream>

namespace bough::cli {
namespace {

using Verdict = views::Judgement::Verdict;

class Check : public Command {
  void declare(Options &options) override {
    options.each(
        "--threshold", "N%",
        [&](const std::string &text) {
          Allowed.threshold = parsePercentage(text);
        },
        "Allow cost to grow by this much (default 1%),\nor without cost each "
        "count (default 5%)");
    options.each(
        "--floor", "N",
        [&](const std::string &text) { Allowed.floor = parseCount(text); },
        "Allow it to grow by this much, too (default 100)");
    options.text("--each", "REGEX", Allowed.each,
                 "Also judge the cost of each outermost function\nor region "
                 "that matches");
    options.choice("-f,--format", {"text", "markdown", "json"}, Format,
                   "Write");
    options.flag("--markdown", Markdown, "The same as --format markdown");
    Limit.declare(options);
    Appearance.declare(options);
    Sources.declare(options);
  }

  static std::string verdictOnCounts(const views::Judgement &judged) {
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

  void printCounts(const views::Judgement &judged, const Presenter &show,
                   const VerdictText &text) const {
    const Diff &diff = judged.diff;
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

    text.heading(
        verdictOnCounts(judged),
        judged.remarks.empty() ? "" : " (" + join(judged.remarks, "; ") + ')');
    text.table(table);
    if (isMarkdown() && Limit.of(found.size()) < found.size())
      std::cout << '\n';
    Limit.printRest(std::cout, found.size(), "regression");
  }

  static std::string verdictOnCost(const views::Judgement &judged) {
    const double percent = 100 * judged.tolerance.threshold;
    const Delta &cost = judged.whole->cost;
    const bool isNoise = !cost.isSignificant() &&
                         cost.relativeChange() > judged.tolerance.threshold;
    std::string text = judged.passed() ? "No regression: " : "Regression: ";
    if (!judged.perIteration)
      text += fmt::format("cost {}, {}{}", formatTransition(cost),
                          isNoise ? "which is within the noise"
                                  : fmt::format("with {:+g}% allowed", percent),
                          judged.parts.empty() ? "" : "; ");
    if (judged.parts.empty())
      return text;
    std::size_t failures =
        std::ranges::count_if(judged.parts, &Verdict::failed);
    text += fmt::format("{} of {} rose by more",
                        failures == 0 ? "none" : grouped(failures),
                        counted(judged.parts.size(),
                                judged.perIteration ? "benchmark" : "part"));
    return judged.perIteration
               ? text + fmt::format(" than {:g}% in cost", percent)
               : text;
  }

  void printCost(const views::Judgement &judged, const Presenter &show,
                 const VerdictText &text) const {
    text.heading(verdictOnCost(judged));
    text.places(judged.whole->explanation, judged.whole->cost);

    Table table(
        {"before", "after", "", judged.perIteration ? "benchmark" : "part"},
        Overflow::Wrap);
    for (const Verdict &it : Limit.first(judged.parts))
      table.add({show.format(it.cost.before), show.format(it.cost.after),
                 it.presence == Presence::Both
                     ? formatFinely(it.cost)
                     : formatRelativeChange(it.cost, it.presence),
                 show.name(it.part) + (it.failed ? "  (fails)" : "")},
                it.failed ? Style::Red : Style::Plain);
    text.table(table);
    if (isMarkdown() && Limit.of(judged.parts.size()) < judged.parts.size())
      std::cout << '\n';
    Limit.printRest(std::cout, judged.parts.size(), "part");

    // If the whole failed and explains it all, the parts would only repeat
    // that.
    for (const Verdict &it : Limit.first(judged.parts))
      if (it.failed && !judged.whole->failed) {
        std::cout << '\n';
        text.heading(show.name(it.part) + ": " + formatTransition(it.cost));
        text.places(it.explanation, it.cost);
      }
    text.remarks(judged.remarks);
  }

  bool isMarkdown() const { return Markdown || Format == "markdown"; }

  void print(const views::Judgement &judged) const {
    const Presenter show(judged.diff.tree(), judged.metrics.front(),
                         Appearance);
    const VerdictText text(show, isMarkdown(), {(Limit.rows + 3) / 4});
    if (judged.whole)
      printCost(judged, show, text);
    else
      printCounts(judged, show, text);
    // A page of Markdown is read without standard error.
    if (isMarkdown())
      text.remarks(views::warningsOf(judged.diff.after()));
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
     R"(For programs built with --bough-mode=cost, it judges the net change in the machine
instructions that they execute, and names the places that account for it. A Google
Benchmark binary is judged by benchmark and by iteration. If the program's work
varies, record both sides with --repeat: a change within that noise passes.

Without cost it compares the calls, iterations and allocations of each context.
Each regression is then named where it begins, with the greatest that follows from
it beneath.

Exit status: 0 passed, 1 a regression, 2 an error. A profile that is empty, or
whose run was cut short, lost a process or newly failed, is an error.

  bough baseline profile.bough -o baseline.bough     once, to be committed
  bough check baseline.bough profile.bough --format markdown)"});

} // namespace
} // namespace bough::cli
