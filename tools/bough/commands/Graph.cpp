#include "View.h"
#include "bough/CallGraph.h"
#include "bough/Prune.h"
#include "export/Dot.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/core.h>
#include <ostream>

namespace bough::cli {
namespace {

using Edge = CallGraph::Edge;

class Graph : public ViewCommand {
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

  Profile read(const Inputs &inputs) override {
    Profile profile = inputs.read();
    Limits.metric = inputs.selection.metric(profile);
    if (Limits.minShare == 0 && Limits.maxNodes == 0) {
      if (!Dot && Format != "dot")
        return profile;
      Limits.maxNodes = ReadableGraphNodes;
    }
    return pruneFunctions(profile, Limits);
  }

  void printCriticalPath(const View &view, const CallGraph &graph,
                         std::ostream &out) const {
    std::vector<FrameId> path = graph.criticalPath();
    Table table({"inclusive", "", "calls", "critical path"});
    for (std::size_t step = 0; step < Limit.of(path.size()); ++step) {
      // Each step shows what came to it from the step before.
      FrameId function = path[step];
      Edge edge{.calls = graph.calls(function),
                .cost = graph.cost(function).inclusive};
      if (step > 0)
        edge = *std::ranges::find(graph.callees(path[step - 1]), function,
                                  &Edge::callee);
      table.add({view.format(edge.cost), view.share(edge.cost),
                 formatCount(edge.calls), view.name(function)});
    }
    table.print(out);
    Limit.printRest(out, path.size(), "step");
  }

  void printEdges(const View &view, const CallGraph &graph,
                  std::ostream &out) const {
    std::vector edges(graph.edges().begin(), graph.edges().end());
    std::ranges::stable_sort(edges, std::greater(), [](const Edge &edge) {
      return std::pair(edge.cost, edge.calls);
    });
    Table table({"inclusive", "", "calls", "edge"}, Overflow::Wrap);
    for (const Edge &edge : std::span(edges).first(Limit.of(edges.size())))
      table.add({view.format(edge.cost), view.share(edge.cost),
                 formatCount(edge.calls),
                 view.name(edge.caller) + " -> " + view.name(edge.callee)});
    out << (table.empty() ? "" : "\n");
    table.print(out);
    Limit.printRest(out, edges.size(), "edge");
  }

  void printCycles(const View &view, const CallGraph &graph,
                   std::ostream &out) const {
    auto inclusive = [&](FrameId function) {
      return graph.cost(function).inclusive;
    };
    std::vector<std::vector<FrameId>> cycles = graph.cycles();
    for (std::vector<FrameId> &cycle : cycles)
      std::ranges::stable_sort(cycle, std::greater(), inclusive);
    std::ranges::stable_sort(cycles, std::greater(), [&](const auto &cycle) {
      return inclusive(cycle.front());
    });

    RowLimit members{Limit.rows == 0 ? 0U : 4U};
    Table table({"functions", "cycle"}, Overflow::Wrap);
    for (const auto &cycle : std::span(cycles).first(Limit.of(cycles.size()))) {
      std::vector<std::string> names;
      for (FrameId member : std::span(cycle).first(members.of(cycle.size())))
        names.push_back(view.name(member));
      if (names.size() < cycle.size())
        names.emplace_back("…");
      table.add({grouped(cycle.size()), join(names, ", ")});
    }
    out << (cycles.empty() ? "\nThere is no cycle.\n" : "\n");
    table.print(out);
    Limit.printRest(out, cycles.size(), "cycle");
  }

  void print(const View &view, std::ostream &out) override {
    if (Dot || Format == "dot")
      return drawGraph(
          view.profile, view.metric,
          [&](FrameId function) { return view.name(function); }, out);
    CallGraph graph(view.profile, view.metric);
    view.printHeader(out);
    printCriticalPath(view, graph, out);
    printEdges(view, graph, out);
    printCycles(view, graph, out);
  }

  void write(const View &view, JsonWriter &json) override {
    CallGraph graph(view.profile, view.metric);
    auto writeIds = [&](const std::vector<FrameId> &functions) {
      json.array([&] {
        for (FrameId function : functions)
          json.value(function.index);
      });
    };
    json.objects("functions", graph.functions(), [&](FrameId function) {
      json.field("id", function.index);
      view.writeFrame(json, function);
      json.field("self", graph.cost(function).self);
      json.field("inclusive", graph.cost(function).inclusive);
      json.field("calls", graph.calls(function));
    });
    json.objects("edges", graph.edges(), [&](const Edge &edge) {
      json.field("caller", edge.caller.index);
      json.field("callee", edge.callee.index);
      json.field("calls", edge.calls);
      json.field("inclusive", edge.cost);
    });
    json.key("cycles").array(
        [&] { std::ranges::for_each(graph.cycles(), writeIds); });
    json.key("critical_path");
    writeIds(graph.criticalPath());
  }

  std::string Format = "text";
  bool Dot = false;
  Pruning Limits;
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
