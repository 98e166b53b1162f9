#include "bough/views/Threads.h"
#include "ViewCommand.h"

#include <fmt/format.h>

namespace bough::cli {
namespace {

class Threads : public ViewCommand<views::Threads> {
  void declareOwn(Options &options) override { Limit.declare(options); }

  views::Threads read(const Inputs &inputs) override {
    return views::threads(inputs.load(/*keepThreads=*/true),
                          inputs.selection());
  }

  void print(const views::Threads &threads, const Presenter &show,
             std::ostream &out) override {
    out << styled(counted(threads.rows.size(), "thread"), Style::Bold, out)
        << " in " << describeRuns(show.profile.metadata()) << "\n\n";
    Table table({"number", "thread", "creator", "start", "end", "cpu", "user",
                 "system", "busy", "waited", "name"});
    for (const views::Threads::Row &life : Limit.first(threads.rows)) {
      const Thread &thread = show.profile.threads()[life.thread];
      std::string name =
          thread.name + (life.routine ? ": " + show.name(life.routine) : "");
      if (thread.summedThreads)
        name += fmt::format(" ({} summed)", grouped(thread.summedThreads));
      // Most other profilers' files name their threads, but do not time them.
      const bool hasStart = thread.startNanos != 0;
      const bool hasCpu = hasStart || thread.cpuNanos != 0;
      table.add({life.number ? std::to_string(*life.number) : "",
                 std::to_string(thread.tid),
                 life.creator ? std::to_string(life.creator) : "",
                 hasStart ? formatNanos(life.start) : "",
                 life.ended ? formatNanos(life.end) : "",
                 hasCpu ? formatNanos(thread.cpuNanos) : "",
                 life.userNanos ? formatNanos(*life.userNanos) : "",
                 life.systemNanos ? formatNanos(*life.systemNanos) : "",
                 hasCpu && life.end > life.start
                     ? fmt::format("{:.0f}%", 100 * life.utilisation)
                     : "",
                 life.waited ? formatNanos(life.waited) : "", name});
    }
    table.print(out);
    Limit.printRest(out, threads.rows.size(), "thread");
  }

  RowLimit Limit;
};

const Register<Threads> Entry(
    {Topic::Measuring, "threads",
     "Each thread's life, CPU time and utilisation",
     R"(Times count from the start of the run. `user` and `system` divide a thread's CPU time
as its samples do. `busy` is CPU time over elapsed time. `waited` needs
`record --with locks`. In the sharing mode, `number` is the thread's row and column
in the matrices of `bough sharing`.

  bough threads
  bough tree --thread 4711)"});

} // namespace
} // namespace bough::cli
