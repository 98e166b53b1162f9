#include "bough/views/Latency.h"
#include "ViewCommand.h"

namespace bough::cli {
namespace {

class Latencies : public ViewCommand<views::Latency> {
  void declareOwn(Options &options) override {
    options.flag("--arguments", ByArgument,
                 "A row for each value of an argument, in a PIN trace");
    Limit.declare(options);
  }

  views::Latency read(const Inputs &inputs) override {
    return views::latency(inputs.load(), inputs.selection());
  }

  void print(const views::Latency &latency, const Presenter &show,
             std::ostream &out) override {
    show.printHeader(out);
    if (ByArgument)
      printArguments(latency, show, out);
    else
      printContexts(latency, show, out);
  }

  void printContexts(const views::Latency &latency, const Presenter &show,
                     std::ostream &out) const {
    Table table(
        {"total", "calls", "least", "median", "90%", "99%", "most", "context"});
    for (const views::Latency::Row &row : Limit.first(latency.rows))
      table.add({formatNanos(row.total), grouped(row.calls),
                 (row.bounded ? "≥ " : "") + formatNanos(row.least),
                 formatNanos(row.median), formatNanos(row.p90),
                 formatNanos(row.p99),
                 (row.bounded ? "≤ " : "") + formatNanos(row.most),
                 show.path(row.context, 60)});
    table.print(out);
    if (latency.rows.empty())
      out << "No timed call has returned.\n";
    Limit.printRest(out, latency.rows.size(), "context");
  }

  void printArguments(const views::Latency &latency, const Presenter &show,
                      std::ostream &out) const {
    std::vector<std::pair<ContextId, const views::Latency::Argument *>> rows;
    for (const views::Latency::Row &row : latency.rows)
      for (const views::Latency::Argument &argument : row.arguments)
        rows.emplace_back(row.context, &argument);
    Table table({"total", "calls", "mean", "argument", "value", "context"});
    for (const auto &[context, argument] : Limit.first(rows))
      table.add({formatNanos(argument->total), grouped(argument->calls),
                 formatNanos(argument->total / argument->calls),
                 std::to_string(argument->index),
                 argument->value.value_or("[others]"), show.path(context, 60)});
    table.print(out);
    if (rows.empty())
      out << "The profile holds no arguments; only PIN's traces do.\n";
    Limit.printRest(out, rows.size(), "value");
  }

  bool ByArgument = false;
  RowLimit Limit;
};

const Register<Latencies> Entry(
    {Topic::Measuring, "latency",
     "How long single calls took (--bough-mode=timed)",
     R"(A row is a context of a function that was not inlined, or of a region. Times include
callees, so a recursive call counts in each call around it too. With --since,
the least and the most may be known only as bounds, marked ≥ and ≤.

  bough latency --focus handle_request
  bough latency --arguments pin-trace.txt)"});

} // namespace
} // namespace bough::cli
