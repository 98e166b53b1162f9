#include "bough/views/Loops.h"
#include "ViewCommand.h"

#include <fmt/format.h>

namespace bough::cli {
namespace {

class Loops : public ViewCommand<views::Loops> {
  using Row = views::Loops::Row;

  void declareOwn(Options &options) override {
    options.choice("--sort", {"inclusive", "self", "iterations"}, Order,
                   "Order by");
    Limit.declare(options);
  }

  views::Loops read(const Inputs &inputs) override {
    return views::loops(inputs.load(), inputs.selection(), Order.value());
  }

  static std::string meanIterations(const Row &row) {
    if (row.reached == 0)
      return "";
    double mean = double(row.iterations) / row.reached;
    return mean < 100 ? fmt::format("{:.1f}", mean)
                      : grouped(row.iterations / row.reached);
  }

  void print(const views::Loops &loops, const Presenter &show,
             std::ostream &out) override {
    show.printHeader(out, collapses());
    Table table(
        {"inclusive", "", "self", "reached", "iterations", "each", "loop"},
        Overflow::Wrap);
    for (const Row &row : Limit.first(loops.rows))
      table.add({show.format(row.cost.inclusive),
                 show.share(row.cost.inclusive),
                 show.showsCount() ? "" : show.format(row.cost.self),
                 formatCount(row.reached), formatCount(row.iterations),
                 meanIterations(row), show.loopName(row.loop)});
    table.print(out);
    if (loops.rows.empty())
      out << "The profile holds no loop.\n";
    Limit.printRest(out, loops.rows.size(), "loop");
  }

  Choice<views::Loops::Order> Order;
  RowLimit Limit;
};

const Register<Loops> Entry(
    {Topic::Viewing, "loops", "The heaviest loops, with their trip counts",
     R"(`reached` is how often control came to the loop, `iterations` how often its body
began, and `each` the one over the other. All are sums over the loop's contexts.

  bough loops
  bough loops --sort iterations --system show)"});

} // namespace
} // namespace bough::cli
