#include "measure/Locks.h"
#include "View.h"
#include "measure/Vocabulary.h"
#include "support/Text.h"

#include <fmt/core.h>
#include <ostream>

namespace bough::cli {
namespace {

void printBlocked(const View &view, const Blocked &blocked, std::ostream &out) {
  std::string awaited =
      blocked.kind == "join"   ? "for thread " + blocked.object + " to end"
      : blocked.object.empty() ? "in " + blocked.kind
                               : "for " + blocked.kind + ' ' + blocked.object;
  out << printable(fmt::format("  thread {} waits {}", blocked.thread, awaited))
      << "\n    in " << printable(view.path(blocked.context)) << '\n';
  if (blocked.holderContext)
    out << "    which thread " << blocked.holder << " took in "
        << printable(view.path(blocked.holderContext)) << '\n';
}

void writeBlocked(const View &view, const Blocked &blocked, JsonWriter &json) {
  json.field("pid", blocked.process);
  json.field("tid", blocked.thread);
  json.field("kind", blocked.kind);
  json.field("object", blocked.object);
  view.writePath(json, blocked.context);
  if (blocked.holder)
    json.field("holder", blocked.holder);
  if (blocked.holderContext)
    view.writePath(json, blocked.holderContext, "holder_path");
}

class Locks : public ViewCommand {
  void declareOwn(Options &options) override { Limit.declare(options); }
  const Metric *subject() const override { return &metrics::Waited; }

  void prepare(const View &view) override {
    Now = standstill(view.profile);
    Cycles = lockOrderCycles(view.profile);
    Waits = contention(view.profile);
  }

  void print(const View &view, std::ostream &out) override {
    view.printHeader(out);
    for (const std::vector<Blocked> &deadlock : Now.deadlocks) {
      out << styled("Deadlock of " + counted(deadlock.size(), "thread") + ':',
                    Style::Red, out)
          << '\n';
      for (const Blocked &blocked : deadlock)
        printBlocked(view, blocked, out);
      out << '\n';
    }
    for (const std::vector<LockStep> &cycle :
         std::span(Cycles).first(Limit.of(Cycles.size()))) {
      out << styled("These locks are taken in conflicting orders, which could "
                    "deadlock:",
                    Style::Yellow, out)
          << '\n';
      for (const LockStep &step : cycle)
        out << printable(fmt::format("  {} then {}, in {}", step.held,
                                     step.wanted, view.path(step.context)))
            << '\n';
      out << '\n';
    }
    Limit.printRest(out, Cycles.size(), "cycle");

    Table table({"waited", "", "waits", "kind", "object", "mostly in"});
    for (const Contention &row : std::span(Waits).first(Limit.of(Waits.size())))
      table.add({formatValue(row.nanos, metrics::Waited), view.share(row.nanos),
                 grouped(row.waits), row.kind, row.object,
                 view.path(row.contexts.front().first, 60)});
    table.print(out);
    if (Waits.empty())
      out << "No wait has ended.\n";
    Limit.printRest(out, Waits.size(), "object");

    if (!Now.others.empty())
      out << "\nStill waiting:\n";
    for (const Blocked &blocked :
         std::span(Now.others).first(Limit.of(Now.others.size())))
      printBlocked(view, blocked, out);
    Limit.printRest(out, Now.others.size(), "thread");
  }

  void write(const View &view, JsonWriter &json) override {
    json.objects("locks", Waits, [&](const Contention &row) {
      json.field("kind", row.kind);
      json.field("object", row.object);
      json.field("waits", row.waits);
      json.field("waited", row.nanos);
      json.objects("contexts", row.contexts, [&](const auto &context) {
        view.writePath(json, context.first);
        json.field("waited", context.second);
      });
    });
    json.objects("cycles", Cycles, [&](const std::vector<LockStep> &cycle) {
      json.objects("steps", cycle, [&](const LockStep &step) {
        json.field("held", step.held);
        json.field("wanted", step.wanted);
        view.writePath(json, step.context);
      });
    });
    const auto describe = [&](const Blocked &blocked) {
      writeBlocked(view, blocked, json);
    };
    json.objects("deadlocks", Now.deadlocks,
                 [&](const std::vector<Blocked> &deadlock) {
                   json.objects("threads", deadlock, describe);
                 });
    json.objects("waiting", Now.others, describe);
  }

  RowLimit Limit{10};
  Standstill Now;
  std::vector<std::vector<LockStep>> Cycles;
  std::vector<Contention> Waits;
};

const Register<Locks> Entry(
    {Topic::Measuring, "locks",
     "Contention, lock order and deadlocks (--with locks)",
     R"(A lock is named by its variable, or else by its address. If the program hangs, stop
`bough record` with Ctrl-C: the profile keeps what each thread held and waited for.

  bough record --with locks -- ./app && bough locks
  bough tree --metric waited)"});

} // namespace
} // namespace bough::cli
