#include "bough/views/Info.h"
#include "Reading.h"
#include "abi/Launchers.h"
#include "model/Endings.h"
#include "support/RunProperties.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <iostream>

namespace bough::cli {
namespace {

void printField(std::string_view name, std::string_view value) {
  if (!value.empty())
    std::cout << styled(fmt::format("{:<11} ", printable(name)), Style::Faint,
                        std::cout)
              << printable(value) << '\n';
}

void printRun(const Run &run) {
  printField("command", formatCommand(run.command));
  printField("started", formatDate(run.startNanos));
  printField("host", run.host);
  if (run.wallNanos != 0)
    printField("took", formatNanos(run.wallNanos));
  printField("ending", describeEnding(run));
  printField("commit", run.commit);
  for (const auto &[name, value] : run.parameters)
    printField("parameter", fmt::format("{}={}", name, value));
  for (const auto &[name, value] : run.properties)
    if (name != run_property::IntervalStart) // "interval" says it in words.
      printField(name, value);
}

class Info : public Command {
  void declare(Options &options) override {
    options.flag("--json", Json, "Write JSON, with every run and thread");
    Limit.declare(options);
    Sources.declare(options);
  }

  int run() override {
    const views::Info info =
        views::info(Sources.load(/*keepThreads=*/true), Sources.selection());
    printWarnings(info.profile.metadata());
    if (Json)
      writeJson(std::cout, info);
    else
      print(info);
    return Done;
  }

  void printRuns(const std::vector<Run> &runs) const {
    if (runs.size() == 1)
      return printRun(runs.front());
    Table table({"started", "took", "ending", "command"}, Overflow::Wrap);
    for (const Run &run : std::span(runs).first(Limit.of(runs.size()))) {
      std::string command = formatCommand(run.command);
      for (const auto &[name, value] : run.parameters)
        command += fmt::format("  ({}={})", name, value);
      if (auto rank = run.properties.find(abi::RankProperty);
          rank != run.properties.end())
        command += fmt::format("  (rank {} on {})", rank->second, run.host);
      if (run != Run())
        table.add({formatDate(run.startNanos), formatNanos(run.wallNanos),
                   describeEnding(run), command});
    }
    table.print(std::cout);
    if (!table.empty())
      Limit.printRest(std::cout, runs.size(), "run");
    printField("runs", grouped(runs.size()));
  }

  static void printSize(const views::Info &info) {
    const Profile &profile = info.profile;
    std::set<std::pair<std::uint32_t, Value>> processes;
    double threads = 0;
    for (const Thread &thread : profile.threads()) {
      processes.emplace(thread.run, thread.pid);
      threads += std::max<Value>(thread.summedThreads, 1);
    }
    if (threads > 0)
      printField("threads", fmt::format("{:.0f} in {} process{}", threads,
                                        processes.size(),
                                        processes.size() == 1 ? "" : "es"));
    printField("contexts", profile.hasContexts()
                               ? grouped(info.contexts)
                               : "none: this is a call graph");
    printField("functions", grouped(info.functions));
    printField("loops", formatCount(info.loops));
  }

  void printModules(const std::set<Module> &modules) const {
    std::vector sorted(modules.begin(), modules.end());
    std::ranges::stable_sort(sorted, std::greater(), &Module::instrumented);
    Table table({"instrumented", "build id", "module"});
    for (const Module &module :
         std::span(sorted).first(Limit.of(sorted.size())))
      table.add({module.instrumented ? "yes" : "no",
                 module.buildId.substr(0, 12), module.path});
    if (!table.empty())
      std::cout << '\n';
    table.print(std::cout);
    Limit.printRest(std::cout, modules.size(), "module");
  }

  void print(const views::Info &info) const {
    const Profile &profile = info.profile;
    printRuns(profile.metadata().runs);
    if (info.userNanos && info.systemNanos)
      printField("cpu",
                 fmt::format("{} user, {} system", formatNanos(*info.userNanos),
                             formatNanos(*info.systemNanos)));
    printSize(info);
    for (const std::string &warning : views::warningsOf(profile.metadata()))
      printField("missing", warning);

    Table totals({"total", "metric"});
    for (MetricId id : profile.metrics().ids()) {
      const Metric &metric = profile.metrics()[id];
      totals.add(
          {profile.description(id).format(info.totals[id]),
           metric.name + (id == profile.defaultMetric() ? " (default)" : "")});
    }
    std::cout << '\n';
    totals.print(std::cout);
    printModules(profile.metadata().modules);
  }

  bool Json = false;
  RowLimit Limit{10};
  Inputs Sources{views::Info::UsualSystem};
};

const Register<Info> Entry(
    {Topic::Viewing, "info", "What was run, what was measured, what is missing",
     R"(User and system time divide the CPU time as the samples do. `sampling` gives their
number per second of CPU time.)"});

} // namespace
} // namespace bough::cli
