#include "View.h"
#include "bough/CallGraph.h"
#include "bough/Names.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/core.h>
#include <optional>
#include <ostream>

namespace bough::cli {
namespace {

using Edge = CallGraph::Edge;

std::vector<Edge> heaviestFirst(std::span<const Edge> edges) {
  std::vector sorted(edges.begin(), edges.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const Edge &edge) {
    return std::pair(edge.cost, edge.calls);
  });
  return sorted;
}

class Callers : public ViewCommand {
  void declareOwn(Options &options) override {
    options.argument("NAME", Name, "A function, or a pattern for several");
    Limit.declare(options);
  }

  void prepare(const View &view) override {
    const Profile &profile = view.profile;
    std::vector<FrameId> exact;
    for (FrameId frame : findFrames(profile, Name)) {
      if (profile.frames()[frame].owner)
        continue;
      Functions.push_back(frame);
      std::string name = shortName(profile.frames()[frame]);
      if (name == Name || name.ends_with("::" + Name))
        exact.push_back(frame);
    }
    if (!exact.empty())
      Functions = exact;
    if (Functions.empty())
      throw Error(fmt::format("no function matches \"{}\"; if it is inside a "
                              "system header, add --system show",
                              Name));
    Graph.emplace(profile, view.metric);
    std::ranges::stable_sort(Functions, std::greater(), [&](FrameId function) {
      return Graph->cost(function).inclusive;
    });
  }

  void printEdges(const View &view, std::ostream &out, const char *noun,
                  std::span<const Edge> edges, FrameId Edge::*end) const {
    std::vector<Edge> sorted = heaviestFirst(edges);
    Table table({"inclusive", "", "calls", noun});
    for (const Edge &edge : std::span(sorted).first(Limit.of(sorted.size())))
      table.add({view.format(edge.cost), view.share(edge.cost),
                 formatCount(edge.calls), view.name(edge.*end)});
    out << '\n';
    table.print(out);
    if (edges.empty())
      out << "It has no " << noun << ".\n";
    Limit.printRest(out, edges.size(), noun);
  }

  void print(const View &view, std::ostream &out) override {
    view.printHeader(out);
    RowLimit functions{Limit.rows == 0 ? 0U : 3U};
    for (FrameId function :
         std::span(Functions).first(functions.of(Functions.size()))) {
      if (function != Functions.front())
        out << '\n';
      const Cost &cost = Graph->cost(function);
      std::string place = describePlace(view.profile.frames()[function]);
      out << styled(printable(view.name(function)), Style::Bold, out)
          << (place.empty() ? "" : "  " + printable(place))
          << fmt::format("\ninclusive {}, self {}", view.format(cost.inclusive),
                         view.format(cost.self));
      if (Value calls = Graph->calls(function))
        out << ", " << counted(calls, "call");
      out << '\n';
      printEdges(view, out, "caller", Graph->callers(function), &Edge::caller);
      printEdges(view, out, "callee", Graph->callees(function), &Edge::callee);
    }
    functions.printRest(out, Functions.size(), "matching function");
  }

  void write(const View &view, JsonWriter &json) override {
    auto writeEdges = [&](const char *key, std::span<const Edge> edges,
                          FrameId Edge::*end) {
      json.objects(key, heaviestFirst(edges), [&](const Edge &edge) {
        view.writeFrame(json, edge.*end);
        json.field("calls", edge.calls);
        json.field("inclusive", edge.cost);
      });
    };
    json.objects("functions", Functions, [&](FrameId function) {
      view.writeFrame(json, function);
      json.field("self", Graph->cost(function).self);
      json.field("inclusive", Graph->cost(function).inclusive);
      json.field("calls", Graph->calls(function));
      writeEdges("callers", Graph->callers(function), &Edge::caller);
      writeEdges("callees", Graph->callees(function), &Edge::callee);
    });
  }

  std::string Name;
  RowLimit Limit{10};
  std::vector<FrameId> Functions;
  std::optional<CallGraph> Graph;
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
