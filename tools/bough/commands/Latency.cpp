#include "measure/Latency.h"
#include "View.h"
#include "support/Text.h"

#include <ostream>

namespace bough::cli {
namespace {

class Latencies : public ViewCommand {
  void declareOwn(Options &options) override { Limit.declare(options); }
  const Metric *subject() const override { return &metrics::Wall; }
  // A hidden frame's durations would be mixed into its caller's.
  SystemFrames systemFrames() const override { return SystemFrames::Show; }

  void prepare(const View &view) override { Rows = latencies(view.profile); }

  void print(const View &view, std::ostream &out) override {
    view.printHeader(out);
    const auto time = [](Value nanos) {
      return formatValue(nanos, metrics::Wall);
    };
    Table table(
        {"total", "calls", "least", "median", "90%", "99%", "most", "context"});
    for (const Latency &row : std::span(Rows).first(Limit.of(Rows.size())))
      table.add({time(row.total), grouped(row.calls), time(row.least),
                 time(row.median), time(row.p90), time(row.p99), time(row.most),
                 view.path(row.context, 60)});
    table.print(out);
    if (Rows.empty())
      out << "No timed call has returned.\n";
    Limit.printRest(out, Rows.size(), "context");
  }

  void write(const View &view, JsonWriter &json) override {
    json.objects("contexts", Rows, [&](const Latency &row) {
      view.writePath(json, row.context);
      json.field("calls", row.calls);
      json.field("total", row.total);
      json.field("min", row.least);
      json.field("p50", row.median);
      json.field("p90", row.p90);
      json.field("p99", row.p99);
      json.field("max", row.most);
    });
  }

  RowLimit Limit;
  std::vector<Latency> Rows;
};

const Register<Latencies> Entry(
    {Topic::Measuring, "latency",
     "How long single calls took (--bough-mode=timed)",
     R"(A row is a context of a function that was not inlined, or of a region. Times include
callees, so a recursive call counts in each call around it too.

  bough latency --focus handle_request)"});

} // namespace
} // namespace bough::cli
