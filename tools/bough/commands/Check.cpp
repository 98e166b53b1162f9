#include "bough/Check.h"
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

  std::vector<std::string> metricsOf(const Diff &diff) const {
    if (!Sources.selection.metricName().empty())
      return {Sources.selection.metricName()};
    if (std::vector<std::string> exact = exactMetrics(diff); !exact.empty())
      return exact;
    printWarning(fmt::format("the profiles have no exact counts, so {} is "
                             "checked, which may vary from run to run",
                             diff.defaultMetric().name));
    return {diff.defaultMetric().name};
  }

  std::string verdict(std::size_t count) const {
    return fmt::format(
        "{} in {} beyond +{:g}% and +{}",
        count == 0 ? "No regression" : counted(count, "regression"),
        join(Metrics, " or "), 100 * Allowed.threshold, grouped(Allowed.floor));
  }

  static std::string where(const View &view, const Increase &increase) {
    if (increase.context == Root)
      return "the whole program";
    return view.path(increase.context, 60) +
           (increase.inclusive ? ", with its callees" : "");
  }

  static std::vector<std::string> figures(const Diff &diff,
                                          const Increase &increase) {
    const Profile &tree = diff.tree();
    const Metric &metric = tree.metrics()[tree.metric(increase.metric)];
    return {
        metric.name, formatValue(increase.delta.before, metric),
        formatValue(increase.delta.after, metric),
        formatRelativeChange(increase.delta, diff.presence(increase.context))};
  }

  void print(const Diff &diff, const View &view,
             std::span<const Regression> found) const {
    Table table({"metric", "before", "after", "", "context"}, Overflow::Wrap);
    for (const auto &[cause, effect] : found.first(Limit.of(found.size()))) {
      std::vector<std::string> cells = figures(diff, cause);
      cells.push_back(where(view, cause));
      if (cause.context != Root && !view.profile.frame(cause.context).isScope())
        if (std::string place =
                describePlace(view.profile.frame(cause.context));
            !place.empty())
          cells.back() += fmt::format("  ({})", place);
      table.add(std::move(cells), Style::Red);
      if (effect.context) {
        cells = figures(diff, effect);
        cells.push_back("  and so: " +
                        view.path(effect.context, 60, cause.context));
        table.add(std::move(cells), Style::Faint);
      }
    }

    std::string summary = printable(verdict(found.size()));
    if (Markdown || Format == "markdown") {
      std::cout << "**" << escapeMarkdown(summary) << "**\n\n";
      table.printMarkdown(std::cout);
      std::cout << (table.empty() ? "" : "\n");
      for (const std::string &warning : warningsOf(diff.after()))
        std::cout << "> " << escapeMarkdown(printable(warning)) << "\n\n";
    } else {
      std::cout << styled(summary, Style::Bold, std::cout)
                << (table.empty() ? "\n" : "\n\n");
      table.print(std::cout);
    }
    Limit.printRest(std::cout, found.size(), "regression");
  }

  void write(const Diff &diff, const View &view,
             std::span<const Regression> found) const {
    JsonWriter json(std::cout);
    auto writeIncrease = [&](const Increase &increase) {
      if (increase.context != Root)
        view.writeFrame(json, view.profile.frameId(increase.context));
      view.writePath(json, increase.context);
      json.field("metric", increase.metric);
      json.field("inclusive", increase.inclusive);
      writeDelta(json, increase.delta);
    };
    json.object([&] {
      json.field("passed", found.empty());
      json.list("metrics", Metrics);
      json.field("threshold", Allowed.threshold);
      json.field("floor", Allowed.floor);
      json.objects("regressions", found, [&](const Regression &it) {
        writeIncrease(it.cause);
        if (it.effect.context)
          json.key("effect").object([&] { writeIncrease(it.effect); });
      });
      writeWarnings(json, diff);
    });
  }

  int run() override {
    Appearance.json |= Format == "json";
    Diff diff = Sources.read(requireComplete);
    Metrics = metricsOf(diff);
    std::vector<Regression> found = check(diff, Metrics, Allowed);
    View view(diff.tree(), diff.tree().defaultMetric(), Appearance);
    if (Appearance.json)
      write(diff, view, found);
    else
      print(diff, view, found);
    return found.empty() ? Done : Regressed;
  }

  Tolerance Allowed;
  std::vector<std::string> Metrics;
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
