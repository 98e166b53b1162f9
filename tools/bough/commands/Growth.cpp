#include "bough/views/Growth.h"
#include "Presenter.h"
#include "Reading.h"
#include "bough/IO.h"
#include "support/Text.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <iostream>

namespace bough::cli {
namespace {

class GrowthCommand : public Command {
  void declare(Options &options) override {
    options.arguments("INPUT", Paths,
                      "Profiles of runs at three sizes or more");
    options.each(
        "--param", "NAME[=N,...]",
        [&](const std::string &text) {
          std::string_view rest = text;
          Wanted.parameter = takeUntil(rest, '=');
          while (!rest.empty())
            Wanted.sizes.push_back(
                parseNumber(std::string(takeUntil(rest, ','))));
        },
        "The parameter that `record` noted, or its\nvalue for each input");
    Limit.declare(options);
    Appearance.declare(options);
    Chosen.declare(options);
  }

  int run() override {
    if (Paths.empty())
      throw Error("name the profiles of runs at three sizes or more");
    const views::Selection selection = Chosen.get();
    std::vector<Profile> profiles;
    loadEach(Paths,
             [&](const std::string &path, const Profile &profile) {
               Wanted.names.push_back(path);
               profiles.push_back(profile);
             },
             {.keepThreads = selection.needsThreads(),
              .keepTags = selection.needsTags()});
    const views::Scaling found = views::growth(profiles, selection, Wanted);
    for (const std::string &warning : found.warnings)
      printWarning(warning);
    if (Appearance.json)
      writeJson(std::cout, found, Appearance.spelling());
    else
      print(found.growth, found.parameter);
    return Done;
  }

  void print(const Growth &growth, const std::string &parameter) const {
    const views::Names names(growth.tree, Appearance.spelling());
    std::size_t growing =
        std::ranges::count_if(growth.curves, [](const Growth::Curve &curve) {
          return curve.fit.complexity != Complexity::Constant;
        });
    std::cout << styled(fmt::format("{} of {} grow with {}", grouped(growing),
                                    counted(growth.curves.size(), "context"),
                                    printable(parameter)),
                        Style::Bold, std::cout)
              << ", at " << growth.sizes.size() << " sizes\n";

    auto at = [&](double size) {
      return fmt::format("{}={}", parameter, size);
    };
    Table table({"growth", "fit", "metric", at(growth.sizes.front()),
                 at(growth.sizes.back()), "context"},
                Overflow::Wrap);
    for (const Growth::Curve &curve :
         std::span(growth.curves).first(Limit.of(growing))) {
      const MetricDescription &metric =
          growth.tree.description(growth.tree.metric(curve.metric));
      table.add({std::string(nameOf(curve.fit.complexity)),
                 fmt::format("{:.3f}", curve.fit.quality), curve.metric,
                 metric.format(std::llround(curve.values.front())),
                 metric.format(std::llround(curve.values.back())),
                 joinPath(names.path(curve.context), 70)},
                curve.begins ? Style::Plain : Style::Faint);
    }
    std::cout << (table.empty() ? "" : "\n");
    table.print(std::cout);
    Limit.printRest(std::cout, growing, "context");
  }

  std::vector<std::string> Paths;
  views::GrowthOptions Wanted;
  RowLimit Limit;
  Presentation Appearance;
  SelectionOptions Chosen;
};

const Register<GrowthCommand> Entry(
    {Topic::Comparing, "growth", "Which contexts grow faster than the input",
     R"(Fits the calls of each function and the iterations of each loop to constant,
log n, n, n log n, n^2, n^3 and exponential. `fit` is 1 for a perfect one. Use
four sizes or more, and let the largest be ten times the smallest.

  for n in 100 300 1000 3000; do bough record --param n=$n -o $n.bough ./app $n; done
  bough growth --param n *.bough
  bough growth --param n=10,100,1000 a.folded b.folded c.folded)"});

} // namespace
} // namespace bough::cli
