#include "bough/views/Callers.h"
#include "ViewCommand.h"

#include <fmt/core.h>

namespace bough::cli {
namespace {

using Edge = CallGraph::Edge;

class Callers : public ViewCommand<views::Callers> {
  void declareOwn(Options &options) override {
    options.argument("NAME", Name, "A function, or a pattern for several");
    Limit.declare(options);
  }

  views::Callers read(const Inputs &inputs) override {
    return views::callers(inputs.load(), Name, inputs.selection());
  }

  void printEdges(const Presenter &show, std::ostream &out, const char *noun,
                  std::span<const Edge> edges, FrameId Edge::*end) const {
    Table table({"inclusive", "", "calls", noun});
    for (const Edge &edge : Limit.first(edges))
      table.add({show.format(edge.cost), show.share(edge.cost),
                 formatCount(edge.calls), show.name(edge.*end)});
    out << '\n';
    table.print(out);
    if (edges.empty())
      out << "It has no " << noun << ".\n";
    Limit.printRest(out, edges.size(), noun);
  }

  void print(const views::Callers &found, const Presenter &show,
             std::ostream &out) override {
    show.printHeader(out, collapses());
    RowLimit functions{Limit.rows == 0 ? 0U : 3U};
    for (const auto &[function, cost, calls, callers, callees] :
         functions.first(found.rows)) {
      if (function != found.rows.front().function)
        out << '\n';
      std::string place = describePlace(show.profile.frames()[function]);
      out << styled(printable(show.name(function)), Style::Bold, out)
          << (place.empty() ? "" : "  " + printable(place))
          << fmt::format("\ninclusive {}, self {}", show.format(cost.inclusive),
                         show.format(cost.self));
      if (calls != 0)
        out << ", " << counted(calls, "call");
      out << '\n';
      printEdges(show, out, "caller", callers, &Edge::caller);
      printEdges(show, out, "callee", callees, &Edge::callee);
    }
    functions.printRest(out, found.rows.size(), "matching function");
  }

  std::string Name;
  RowLimit Limit{10};
};

const Register<Callers> Entry(
    {Topic::Viewing, "callers", "Who calls a function, and what it calls",
     R"(A row gives the calls along one edge and the cost of the stacks that hold it.
A recursive call has its count, but its cost stays with the call that began the
recursion.

  bough callers parse
  bough callers 'Lexer::scan_.*' app.bough)"});

} // namespace
} // namespace bough::cli
