#include "bough/views/Callers.h"
#include "ViewCommand.h"

#include <algorithm>
#include <fmt/format.h>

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

  static std::string describeSite(const views::CallSite &site) {
    return site.line ? fmt::format("at {}:{}", baseName(site.file), site.line)
                     : "at an unknown line";
  }

  /// Returns whether a cost is an estimate.
  bool addSites(const Presenter &show, Table &table,
                std::span<const views::CallSite> sites) const {
    constexpr std::size_t MostSites = 4;
    const auto shown = RowLimit{Limit.rows == 0 ? 0 : MostSites}.first(sites);
    for (const views::CallSite &site : shown)
      table.add({(site.estimated ? "~" : "") + show.format(site.cost),
                 show.share(site.cost), formatCount(site.calls),
                 "  " + describeSite(site)});
    if (const std::size_t rest = sites.size() - shown.size())
      table.add({"", "", "", "  at " + counted(rest, "more line")},
                Style::Faint);
    return std::ranges::any_of(shown, &views::CallSite::estimated);
  }

  void printEdges(const Presenter &show, std::ostream &out, const char *noun,
                  std::span<const Edge> edges, FrameId Edge::*end,
                  const views::CallSites &all) const {
    Table table({"inclusive", "", "calls", noun});
    bool estimated = false;
    for (const Edge &edge : Limit.first(edges)) {
      std::span<const views::CallSite> sites;
      if (auto found = all.find({edge.caller, edge.callee}); found != all.end())
        sites = found->second;
      table.add({show.format(edge.cost), show.share(edge.cost),
                 formatCount(edge.calls),
                 show.name(edge.*end) +
                     (sites.size() == 1 ? ' ' + describeSite(sites[0]) : "")});
      if (sites.size() > 1)
        estimated |= addSites(show, table, sites);
    }
    out << '\n';
    table.print(out);
    if (estimated)
      out << styled("~ is a share of the row above, not measured by line",
                    Style::Faint, out)
          << '\n';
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
      printEdges(show, out, "caller", callers, &Edge::caller, found.sites);
      printEdges(show, out, "callee", callees, &Edge::callee, found.sites);
    }
    functions.printRest(out, found.rows.size(), "matching function");
  }

  std::string Name;
  RowLimit Limit{10};
};

const Register<Callers> Entry(
    {Topic::Viewing, "callers", "Who calls a function, and what it calls",
     R"(A row gives the calls along one edge and the cost of the stacks that hold it.
It names the calling line, or is followed by a row for each. A recursive call has
its count, but its cost stays with the call that began the recursion.

  bough callers parse
  bough callers 'Lexer::scan_.*' app.bough)"});

} // namespace
} // namespace bough::cli
