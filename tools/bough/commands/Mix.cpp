#include "bough/views/Mix.h"
#include "ViewCommand.h"

namespace bough::cli {
namespace {

class Mix : public ViewCommand<views::Mix> {
  using Row = views::Mix::Row;

  void declareOwn(Options &options) override { Limit.declare(options); }

  views::Mix read(const Inputs &inputs) override {
    return views::mix(inputs.load(), inputs.selection());
  }

  void print(const views::Mix &mix, const Presenter &show,
             std::ostream &out) override {
    out << styled(counted(mix.all.total, "operation"), Style::Bold, out)
        << " in " << describeRuns(show.profile.metadata()) << "\n\n";
    std::vector<std::string> headings{"operations"};
    headings.insert(headings.end(), mix.classes.begin(), mix.classes.end());
    headings.emplace_back("function");
    Table table(headings);
    const auto add = [&](const Row &row, const std::string &name, Style style) {
      std::vector<std::string> cells{grouped(row.total)};
      for (const Value count : row.counts)
        cells.push_back(count ? formatShare(count, row.total) : "");
      cells.push_back(name);
      table.add(cells, style);
    };
    add(mix.all, "(all)", Style::Bold);
    for (const Row &row : Limit.first(mix.rows))
      add(row, show.name(row.function), Style::Plain);
    table.print(out);
    Limit.printRest(out, mix.rows.size(), "function");
  }

  RowLimit Limit{15};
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
