#include "bough/Growth.h"
#include "View.h"
#include "bough/IO.h"
#include "support/Text.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>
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
          Parameter = takeUntil(rest, '=');
          while (!rest.empty())
            GivenSizes.push_back(
                parseNumber(std::string(takeUntil(rest, ','))));
        },
        "The parameter that `record` noted, or its\nvalue for each input");
    Limit.declare(options);
    Appearance.declare(options);
    Chosen.declare(options);
  }

  double sizeOf(const std::string &path, const Profile &profile) {
    std::set<std::string> values;
    for (const Run &run : profile.metadata().runs) {
      if (Parameter.empty() && run.parameters.size() == 1)
        Parameter = run.parameters.begin()->first;
      if (Parameter.empty())
        throw Error("name the size of the input with --param");
      auto value = run.parameters.find(Parameter);
      if (value == run.parameters.end())
        throw Error(fmt::format("{0}: the run has no parameter {1}; record it "
                                "with --param {1}=VALUE",
                                path, Parameter));
      values.insert(value->second);
    }
    if (values.size() != 1)
      throw Error(fmt::format("{}: its runs differ in {}; give each size as an "
                              "input of its own",
                              path, Parameter));
    try {
      return parseNumber(*values.begin());
    } catch (const Error &error) {
      throw Error(
          fmt::format("{}: parameter {}: {}", path, Parameter, error.what()));
    }
  }

  int run() override {
    if (Paths.empty())
      throw Error("name the profiles of runs at three sizes or more");
    std::vector<Profile> profiles;
    std::vector<double> sizes = GivenSizes;
    loadEach(Paths,
             [&](const std::string &path, const Profile &profile) {
               if (GivenSizes.empty())
                 sizes.push_back(sizeOf(path, profile));
               printWarnings(profiles.emplace_back(Chosen.apply(profile)),
                             path + ": ");
             },
             {.keepThreads = Chosen.needsThreads()});
    Growth growth = fitGrowth(profiles, sizes, Chosen.metricName());
    View view(growth.tree, Chosen.metric(growth.tree), Appearance);
    if (Appearance.json)
      write(growth, view);
    else
      print(growth, view);
    return Done;
  }

  void print(const Growth &growth, const View &view) const {
    std::size_t growing =
        std::ranges::count_if(growth.curves, [](const Growth::Curve &curve) {
          return curve.fit.complexity != Complexity::Constant;
        });
    std::cout << styled(fmt::format("{} of {} grow with {}", grouped(growing),
                                    counted(growth.curves.size(), "context"),
                                    printable(Parameter)),
                        Style::Bold, std::cout)
              << ", at " << growth.sizes.size() << " sizes\n";

    auto at = [&](double size) {
      return fmt::format("{}={}", Parameter, size);
    };
    Table table({"growth", "fit", "metric", at(growth.sizes.front()),
                 at(growth.sizes.back()), "context"},
                Overflow::Wrap);
    for (const Growth::Curve &curve :
         std::span(growth.curves).first(Limit.of(growing))) {
      const Metric &metric =
          growth.tree.metrics()[growth.tree.metric(curve.metric)];
      table.add({std::string(nameOf(curve.fit.complexity)),
                 fmt::format("{:.3f}", curve.fit.quality), metric.name,
                 formatValue(std::llround(curve.values.front()), metric),
                 formatValue(std::llround(curve.values.back()), metric),
                 view.path(curve.context, 70)},
                curve.begins ? Style::Plain : Style::Faint);
    }
    std::cout << (table.empty() ? "" : "\n");
    table.print(std::cout);
    Limit.printRest(std::cout, growing, "context");
  }

  void write(const Growth &growth, const View &view) const {
    JsonWriter json(std::cout);
    json.object([&] {
      json.field("parameter", Parameter);
      json.list("sizes", growth.sizes);
      json.objects("contexts", growth.curves, [&](const Growth::Curve &curve) {
        view.writeFrame(json, growth.tree.frameId(curve.context));
        view.writePath(json, curve.context);
        json.field("growth", nameOf(curve.fit.complexity));
        json.field("quality", curve.fit.quality);
        json.field("begins", curve.begins);
        json.field("metric", curve.metric);
        json.list("values", curve.values);
      });
    });
  }

  std::vector<std::string> Paths;
  std::string Parameter;
  std::vector<double> GivenSizes;
  RowLimit Limit;
  Presentation Appearance;
  Selection Chosen{SystemFrames::CollapseKeepingCounts};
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
