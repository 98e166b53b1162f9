#include "View.h"
#include "bough/Costs.h"
#include "measure/Vocabulary.h"
#include "support/Text.h"

#include <algorithm>
#include <array>
#include <ostream>

namespace bough::cli {
namespace {

class Mix : public ViewCommand {
  struct Row {
    FrameId function;
    std::array<Value, std::size(metrics::Operations)> counts{};
    Value total = 0;
  };

  void declareOwn(Options &options) override { Limit.declare(options); }
  const Metric *subject() const override { return &metrics::Executions; }

  void prepare(const View &view) override {
    Column<FrameId, Row> rows(view.profile.frames().size());
    for (std::size_t kind = 0; kind < All.counts.size(); ++kind) {
      const MetricId metric = view.profile.findMetric(
          std::string("ops-") + metrics::Operations[kind]);
      if (!metric)
        continue;
      const Column<FrameId, Cost> costs = functionCosts(view.profile, metric);
      for (FrameId id : costs.ids()) {
        rows[id].function = id;
        for (Row *row : {&rows[id], &All}) {
          row->counts[kind] += costs[id].self;
          row->total += costs[id].self;
        }
      }
    }
    std::ranges::copy_if(rows, std::back_inserter(Rows), &Row::total);
    std::ranges::stable_sort(Rows, std::greater(), &Row::total);
  }

  void print(const View &view, std::ostream &out) override {
    out << styled(counted(All.total, "operation"), Style::Bold, out) << " in "
        << describeRuns(view.profile.metadata()) << "\n\n";
    std::vector<std::string> headings{"operations"};
    headings.insert(headings.end(), std::begin(metrics::Operations),
                    std::end(metrics::Operations));
    headings.emplace_back("function");
    Table table(headings);
    const auto add = [&](const Row &row, const std::string &name, Style style) {
      std::vector<std::string> cells{grouped(row.total)};
      for (const Value count : row.counts)
        cells.push_back(count ? formatShare(count, row.total) : "");
      cells.push_back(name);
      table.add(cells, style);
    };
    add(All, "(all)", Style::Bold);
    for (const Row &row : std::span(Rows).first(Limit.of(Rows.size())))
      add(row, view.name(row.function), Style::Plain);
    table.print(out);
    Limit.printRest(out, Rows.size(), "function");
  }

  void write(const View &view, JsonWriter &json) override {
    const auto counts = [&](const Row &row) {
      json.key("operations").object([&] {
        for (std::size_t kind = 0; kind < row.counts.size(); ++kind)
          json.field(metrics::Operations[kind], row.counts[kind]);
      });
    };
    counts(All);
    json.objects("functions", Rows, [&](const Row &row) {
      view.writeFrame(json, row.function);
      counts(row);
    });
  }

  RowLimit Limit{15};
  Row All;
  std::vector<Row> Rows;
};

const Register<Mix> Entry(
    {Topic::Measuring, "mix",
     "What kinds of operation ran (--bough-mode=lines)",
     R"(Counts LLVM IR after inlining and simplification, and before vectorization. Each class
is also a metric, such as ops-load. Filters choose the context:

  bough mix --show-from solve
  bough mix --focus loop@grid.c:42)"});

} // namespace
} // namespace bough::cli
