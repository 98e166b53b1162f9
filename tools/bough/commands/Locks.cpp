#include "bough/views/Locks.h"
#include "ViewCommand.h"

#include <fmt/format.h>

namespace bough::cli {
namespace {

using Blocked = views::Locks::Blocked;
using Contention = views::Locks::Contention;

void printBlocked(const Presenter &show, const Blocked &blocked,
                  std::ostream &out) {
  std::string awaited =
      blocked.kind == "join"   ? "for thread " + blocked.object + " to end"
      : blocked.object.empty() ? "in " + blocked.kind
                               : "for " + blocked.kind + ' ' + blocked.object;
  if (blocked.nanos)
    awaited += ", " + formatNanos(blocked.nanos) + " so far";
  out << printable(fmt::format("  thread {} waits {}", blocked.thread, awaited))
      << "\n    in " << printable(show.path(blocked.context)) << '\n';
  if (blocked.holderContext)
    out << "    which thread " << blocked.holder << " took in "
        << printable(show.path(blocked.holderContext)) << '\n';
}

class Locks : public ViewCommand<views::Locks> {
  void declareOwn(Options &options) override { Limit.declare(options); }

  views::Locks read(const Inputs &inputs) override {
    return views::locks(inputs.load(), inputs.selection());
  }

  void print(const views::Locks &locks, const Presenter &show,
             std::ostream &out) override {
    show.printHeader(out);
    for (const std::vector<Blocked> &deadlock : locks.deadlocks) {
      out << styled("Deadlock of " + counted(deadlock.size(), "thread") + ':',
                    Style::Red, out)
          << '\n';
      for (const Blocked &blocked : deadlock)
        printBlocked(show, blocked, out);
      out << '\n';
    }
    for (const std::vector<views::Locks::Step> &cycle :
         Limit.first(locks.cycles)) {
      out << styled("These locks are taken in conflicting orders, which could "
                    "deadlock:",
                    Style::Yellow, out)
          << '\n';
      for (const views::Locks::Step &step : cycle)
        out << printable(fmt::format("  {} then {}, in {}", step.held,
                                     step.wanted, show.path(step.context)))
            << '\n';
      out << '\n';
    }
    Limit.printRest(out, locks.cycles.size(), "cycle");

    // A server's idle threads wait far longer than any lock is waited for.
    std::vector<Contention> contended, others;
    for (const Contention &row : locks.contention)
      (row.isLock() ? contended : others).push_back(row);
    if (contended.empty())
      out << "No thread has waited for a lock.\n";
    else
      printWaits(contended, "lock", show, out);
    if (!others.empty())
      printWaits(others, "object", show, out << '\n');

    if (!locks.waiting.empty())
      out << "\nStill waiting:\n";
    for (const Blocked &blocked : Limit.first(locks.waiting))
      printBlocked(show, blocked, out);
    Limit.printRest(out, locks.waiting.size(), "thread");
  }

  void printWaits(const std::vector<Contention> &rows, const char *noun,
                  const Presenter &show, std::ostream &out) const {
    Table table({"waited", "", "waits", "kind", "object", "mostly in"});
    for (const Contention &row : Limit.first(rows))
      table.add({formatNanos(row.nanos), show.share(row.nanos),
                 grouped(row.waits), row.kind, row.object,
                 show.path(row.contexts.front().first, 60)});
    table.print(out);
    Limit.printRest(out, rows.size(), noun);
  }

  RowLimit Limit{10};
};

const Register<Locks> Entry(
    {Topic::Measuring, "locks",
     "Contention, lock order and deadlocks (--with locks)",
     R"(Lists the waits for locks, and then all others; those that have not ended count too.
A lock is named by its variable, or else by its address. If the program hangs, stop
`bough record` with Ctrl-C: the profile keeps what each thread held and waited for.

  bough record --with locks -- ./app && bough locks
  bough tree --metric waited)"});

} // namespace
} // namespace bough::cli
