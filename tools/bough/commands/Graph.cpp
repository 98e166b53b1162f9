#include "bough/views/Graph.h"
#include "ViewCommand.h"

#include <algorithm>

namespace bough::cli {
namespace {

using Edge = CallGraph::Edge;

/// About as many nodes as Graphviz lays out legibly.
constexpr std::size_t ReadableNodes = 80;

class Graph : public ViewCommand<views::Graph> {
  void declareOwn(Options &options) override {
    options.choice("-f,--format", {"text", "dot"}, Format, "Write");
    options.flag("--dot", Dot, "The same as --format dot");
    options.each(
        "--below", "N%",
        [&](const std::string &text) {
          Limits.minShare = parsePercentage(text);
        },
        "Prune the functions that cost less");
    options.count("--max-nodes", Limits.maxNodes,
                  "Keep only the N heaviest functions");
    Limit.declare(options);
  }

  bool draws() const { return Dot || Format == "dot"; }

  views::Graph read(const Inputs &inputs) override {
    if (draws() && Limits.minShare == 0 && Limits.maxNodes == 0)
      Limits.maxNodes = ReadableNodes;
    return views::graph(inputs.load(), inputs.selection(), Limits);
  }

  void printCriticalPath(const Presenter &show, const CallGraph &graph,
                         std::span<const FrameId> path,
                         std::ostream &out) const {
    Table table({"inclusive", "", "calls", "critical path"});
    for (std::size_t step = 0; step < Limit.of(path.size()); ++step) {
      // Each step shows what came to it from the step before.
      FrameId function = path[step];
      Edge edge{.calls = graph.calls(function),
                .cost = graph.cost(function).inclusive};
      if (step > 0)
        edge = *std::ranges::find(graph.callees(path[step - 1]), function,
                                  &Edge::callee);
      table.add({show.format(edge.cost), show.share(edge.cost),
                 formatCount(edge.calls), show.name(function)});
    }
    table.print(out);
    Limit.printRest(out, path.size(), "step");
  }

  void printEdges(const Presenter &show, const CallGraph &graph,
                  std::ostream &out) const {
    std::vector edges(graph.edges().begin(), graph.edges().end());
    std::ranges::stable_sort(edges, std::greater(), [](const Edge &edge) {
      return std::pair(edge.cost, edge.calls);
    });
    Table table({"inclusive", "", "calls", "edge"}, Overflow::Wrap);
    for (const Edge &edge : Limit.first(edges))
      table.add({show.format(edge.cost), show.share(edge.cost),
                 formatCount(edge.calls),
                 show.name(edge.caller) + " -> " + show.name(edge.callee)});
    out << (table.empty() ? "" : "\n");
    table.print(out);
    Limit.printRest(out, edges.size(), "edge");
  }

  void printCycles(const Presenter &show, const CallGraph &graph,
                   std::vector<std::vector<FrameId>> cycles,
                   std::ostream &out) const {
    auto inclusive = [&](FrameId function) {
      return graph.cost(function).inclusive;
    };
    for (std::vector<FrameId> &cycle : cycles)
      std::ranges::stable_sort(cycle, std::greater(), inclusive);
    std::ranges::stable_sort(cycles, std::greater(), [&](const auto &cycle) {
      return inclusive(cycle.front());
    });

    RowLimit members{Limit.rows == 0 ? 0U : 4U};
    Table table({"functions", "cycle"}, Overflow::Wrap);
    for (const auto &cycle : Limit.first(cycles)) {
      std::vector<std::string> names;
      for (FrameId member : members.first(cycle))
        names.push_back(show.name(member));
      if (names.size() < cycle.size())
        names.emplace_back("…");
      table.add({grouped(cycle.size()), join(names, ", ")});
    }
    out << (cycles.empty() ? "\nThere is no cycle.\n" : "\n");
    table.print(out);
    Limit.printRest(out, cycles.size(), "cycle");
  }

  void print(const views::Graph &found, const Presenter &show,
             std::ostream &out) override {
    if (draws())
      return writeDot(out, found, Appearance.spelling());
    show.printHeader(out, collapses());
    printCriticalPath(show, found.graph, found.criticalPath, out);
    printEdges(show, found.graph, out);
    printCycles(show, found.graph, found.cycles, out);
  }

  std::string Format = "text";
  bool Dot = false;
  views::GraphOptions Limits;
  RowLimit Limit{12};
};

const Register<Graph> Entry(
    {Topic::Viewing, "graph",
     "The call graph, its cycles and its critical path",
     R"(The critical path is the chain of calls with the most self cost along it. In DOT
it is bold, edges within a cycle are dashed, and unless a limit is given only the
80 heaviest functions are drawn. The others become one node, `[pruned]`.

  bough graph
  bough graph --dot --below 2% | dot -Tsvg -o graph.svg)"});

} // namespace
} // namespace bough::cli
