#include "measure/Threads.h"
#include "View.h"
#include "measure/Vocabulary.h"
#include "support/Text.h"

#include <fmt/core.h>
#include <ostream>

namespace bough::cli {
namespace {

std::string property(const Thread &thread, const std::string &name) {
  const auto found = thread.properties.find(name);
  return found == thread.properties.end() ? "" : found->second;
}

class Threads : public ViewCommand {
  void declareOwn(Options &options) override { Limit.declare(options); }
  Profile read(const Inputs &inputs) override {
    return inputs.read(/*keepThreads=*/true);
  }

  void prepare(const View &view) override {
    Lives = threadLives(view.profile);
    if (Lives.empty())
      throw Error("the profile does not keep threads apart");
  }

  void print(const View &view, std::ostream &out) override {
    const auto time = [](Value nanos) {
      return formatValue(nanos, metrics::Wall);
    };
    out << styled(counted(Lives.size(), "thread"), Style::Bold, out) << " in "
        << describeRuns(view.profile.metadata()) << "\n\n";
    Table table(
        {"thread", "creator", "start", "end", "cpu", "busy", "waited", "name"});
    for (const ThreadLife &life :
         std::span(Lives).first(Limit.of(Lives.size()))) {
      const Thread &thread = view.profile.threads()[life.thread];
      std::string name =
          thread.name + (life.routine ? ": " + view.name(life.routine) : "");
      if (thread.summedThreads)
        name += fmt::format(" ({} summed)", grouped(thread.summedThreads));
      table.add({std::to_string(thread.tid), property(thread, "creator"),
                 time(life.start), life.ended ? time(life.end) : "",
                 time(thread.cpuNanos),
                 fmt::format("{:.0f}%", 100 * life.utilisation(view.profile)),
                 life.waited ? time(life.waited) : "", name});
    }
    table.print(out);
    Limit.printRest(out, Lives.size(), "thread");
  }

  void write(const View &view, JsonWriter &json) override {
    json.objects("threads", Lives, [&](const ThreadLife &life) {
      const Thread &thread = view.profile.threads()[life.thread];
      json.field("pid", thread.pid);
      json.field("tid", thread.tid);
      json.field("name", thread.name);
      if (life.routine)
        json.field("routine", view.name(life.routine));
      if (const std::string creator = property(thread, "creator");
          !creator.empty())
        json.field("creator", std::atoll(creator.c_str()));
      json.field("start", life.start);
      if (life.ended)
        json.field("end", life.end);
      json.field("cpu", thread.cpuNanos);
      json.field("utilisation", life.utilisation(view.profile));
      if (view.profile.findMetric(metrics::Waited.name))
        json.field("waited", life.waited);
      json.field("summed", thread.summedThreads);
    });
  }

  RowLimit Limit;
  std::vector<ThreadLife> Lives;
};

const Register<Threads> Entry(
    {Topic::Measuring, "threads",
     "Each thread's life, CPU time and utilisation",
     R"(Times count from the start of the run, and a thread starts with its first instrumented
call. `busy` is CPU time over elapsed time. `waited` needs `record --with locks`.

  bough threads
  bough tree --thread 4711)"});

} // namespace
} // namespace bough::cli
