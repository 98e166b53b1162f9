#include "bough/views/Latency.h"
#include "ViewCommand.h"

namespace bough::cli {
namespace {

class Latencies : public ViewCommand<views::Latency> {
  void declareOwn(Options &options) override { Limit.declare(options); }

  views::Latency read(const Inputs &inputs) override {
    return views::latency(inputs.load(), inputs.selection());
  }

  void print(const views::Latency &latency, const Presenter &show,
             std::ostream &out) override {
    show.printHeader(out);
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

  RowLimit Limit;
};

const Register<Latencies> Entry(
    {Topic::Measuring, "latency",
     "How long single calls took (--bough-mode=timed)",
     R"(A row is a context of a function that was not inlined, or of a region. Times include
callees, so a recursive call counts in each call around it too. With --since,
the least and the most may be known only as bounds, marked ≥ and ≤.

  bough latency --focus handle_request)"});

} // namespace
} // namespace bough::cli
