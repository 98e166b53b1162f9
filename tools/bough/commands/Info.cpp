#include "View.h"
#include "abi/Launchers.h"
#include "bough/Merge.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/core.h>
#include <iostream>

namespace bough::cli {
namespace {

void printField(std::string_view name, std::string_view value) {
  if (!value.empty())
    std::cout << styled(fmt::format("{:<11} ", printable(name)), Style::Faint,
                        std::cout)
              << printable(value) << '\n';
}

std::size_t countFrames(const Profile &profile, FrameKind kind) {
  return std::ranges::count(profile.frames(), kind, &Frame::kind);
}

void printRun(const Run &run) {
  printField("command", formatCommand(run.command));
  printField("started", describeTime(run.startNanos));
  printField("host", run.host);
  if (run.wallNanos != 0)
    printField("took", formatValue(run.wallNanos, metrics::Wall));
  printField("ending", describeEnding(run));
  printField("commit", run.commit);
  for (const auto &[name, value] : run.parameters)
    printField("parameter", fmt::format("{}={}", name, value));
  for (const auto &[name, value] : run.properties)
    printField(name, value);
}

void writeProperties(JsonWriter &json, std::string_view key,
                     const Properties &properties) {
  json.key(key).object([&] {
    for (const auto &[name, value] : properties)
      json.field(name, value);
  });
}

void writeRun(JsonWriter &json, const Run &run) {
  constexpr const char *endings[] = {"unknown", "exited", "signalled",
                                     "cut short", "running"};
  json.list("command", run.command);
  json.field("host", run.host);
  json.field("start", run.startNanos);
  json.field("wall", run.wallNanos);
  json.field("ending", endings[static_cast<int>(run.ending)]);
  json.field("status", run.status);
  json.field("commit", run.commit);
  writeProperties(json, "parameters", run.parameters);
  writeProperties(json, "properties", run.properties);
}

class Info : public Command {
  void declare(Options &options) override {
    options.flag("--json", Json, "Write JSON, with every run and thread");
    Limit.declare(options);
    Sources.declare(options);
  }

  int run() override {
    Profile profile = Sources.read(/*keepThreads=*/true);
    if (Json)
      write(profile);
    else
      print(profile);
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
        table.add({describeTime(run.startNanos),
                   formatValue(run.wallNanos, metrics::Wall),
                   describeEnding(run), command});
    }
    table.print(std::cout);
    if (!table.empty())
      Limit.printRest(std::cout, runs.size(), "run");
    printField("runs", grouped(runs.size()));
  }

  static void printSize(const Profile &profile) {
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
                               ? grouped(sumThreads(profile).size() - 1)
                               : "none: this is a call graph");
    printField("functions", grouped(countFrames(profile, FrameKind::Function)));
    printField("loops", formatCount(countFrames(profile, FrameKind::Loop)));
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

  void print(const Profile &profile) const {
    printRuns(profile.metadata().runs);
    printSize(profile);
    for (const std::string &warning : warningsOf(profile.metadata()))
      printField("missing", warning);

    Table totals({"total", "metric"});
    for (MetricId id : profile.metrics().ids()) {
      const Metric &metric = profile.metrics()[id];
      totals.add(
          {formatValue(profile.total(id), metric),
           metric.name + (id == profile.defaultMetric() ? " (default)" : "")});
    }
    std::cout << '\n';
    totals.print(std::cout);
    printModules(profile.metadata().modules);
  }

  static void write(const Profile &profile) {
    const Metadata &metadata = profile.metadata();
    JsonWriter json(std::cout);
    json.object([&] {
      json.objects("runs", metadata.runs,
                   [&](const Run &run) { writeRun(json, run); });
      json.objects("metrics", profile.metrics().ids(), [&](MetricId metric) {
        json.field("name", profile.metrics()[metric].name);
        json.field("unit", profile.metrics()[metric].unit);
        json.field("total", profile.total(metric));
      });
      json.field("has_contexts", profile.hasContexts());
      json.field("contexts", sumThreads(profile).size() - 1);
      json.field("functions", countFrames(profile, FrameKind::Function));
      json.field("loops", countFrames(profile, FrameKind::Loop));
      json.objects("threads", profile.threads(), [&](const Thread &thread) {
        json.field("run", thread.run);
        json.field("pid", thread.pid);
        json.field("tid", thread.tid);
        json.field("name", thread.name);
        json.field("start", thread.startNanos);
        json.field("end", thread.endNanos);
        json.field("cpu", thread.cpuNanos);
        json.field("summed", thread.summedThreads);
        writeProperties(json, "properties", thread.properties);
      });
      json.objects("modules", metadata.modules, [&](const Module &module) {
        json.field("path", module.path);
        json.field("build_id", module.buildId);
        json.field("instrumented", module.instrumented);
      });
      json.list("warnings", warningsOf(profile.metadata()));
    });
  }

  bool Json = false;
  RowLimit Limit{10};
  Inputs Sources{SystemFrames::Show};
};

const Register<Info> Entry(
    {Topic::Viewing, "info", "What was run, what was measured, what is missing",
     R"(Time in a module that is not instrumented is shown as one frame, such as
`[libc.so.6]`, under the call that entered it.)"});

} // namespace
} // namespace bough::cli
