#include "bough/views/Top.h"
#include "ViewCommand.h"
#include "bough/Builder.h"

namespace bough::cli {
namespace {

using Rows = views::TopOptions::By;

/// Symbols are shortened as the names of functions are.
std::map<std::string, std::string> nameSymbols(const views::Top &top,
                                               views::Spelling spelling) {
  Builder builder;
  for (const views::Top::Row &row : top.rows)
    builder.child(Root, builder.function(row.name));
  Profile symbols = std::move(builder).finish();
  views::Names names(symbols, spelling);
  std::map<std::string, std::string> bySymbol;
  for (FrameId id : symbols.frames().ids())
    bySymbol[symbols.frames()[id].name] = names[id];
  return bySymbol;
}

class Top : public ViewCommand<views::Top> {
  void declareOwn(Options &options) override {
    options.choice("--by",
                   {"function", "file", "module", "line", "symbol", "region",
                    "thread", "address"},
                   By, "What a row is");
    options.choice("--sort", {"self", "inclusive", "calls"}, Order, "Order by");
    Limit.declare(options);
  }

  views::Top read(const Inputs &inputs) override {
    return views::top(inputs.load(/*keepThreads=*/By.value() == Rows::Thread),
                      inputs.selection(), {By.value(), Order.value()});
  }

  void print(const views::Top &top, const Presenter &show,
             std::ostream &out) override {
    std::map<std::string, std::string> symbols;
    if (top.by == Rows::Symbol)
      symbols = nameSymbols(top, Appearance.spelling());
    auto label = [&](const views::Top::Row &row) -> std::string {
      if (row.frame)
        return show.name(row.frame);
      if (top.by == Rows::Symbol)
        return symbols[row.name];
      return top.by == Rows::Thread || top.by == Rows::Address
                 ? row.name
                 : std::string(trailingComponents(row.name, 3));
    };

    show.printHeader(out, collapses());
    bool nests = top.by != Rows::Line && top.by != Rows::Symbol &&
                 top.by != Rows::Thread && top.by != Rows::Address;
    bool showCalls = show.metricName() != metrics::Calls.name;
    Table table({"self", "", "inclusive", "", "calls", By.name});
    for (const views::Top::Row &row : Limit.first(top.rows))
      table.add({show.format(row.cost.self), show.share(row.cost.self),
                 nests ? show.format(row.cost.inclusive) : "",
                 nests ? show.share(row.cost.inclusive) : "",
                 showCalls ? formatCount(row.calls) : "", label(row)});
    table.print(out);
    if (top.rows.empty())
      out << "The profile holds no " << By.name << ".\n";
    Limit.printRest(out, top.rows.size(),
                    top.by == Rows::Address ? "row" : By.name);
  }

  Choice<views::TopOptions::By> By;
  Choice<views::TopOptions::Order> Order;
  RowLimit Limit;
};

const Register<Top> Entry(
    {Topic::Viewing, "top", "The heaviest functions, files, lines or threads",
     R"(`self` is the cost of a function's own code and loops. `inclusive` adds all that
it calls, and counts recursion once. A symbol is a function of the machine code,
with all that was inlined into it.

  bough top                           the newest run in this folder
  bough top --metric calls app.bough
  bough top --by line --focus parse   the hottest lines under `parse`)"});

} // namespace
} // namespace bough::cli
