#include "bough/views/Graph.h"

#include "bough/Prune.h"
#include "export/Dot.h"
#include "views/Asking.h"
#include "views/Json.h"

#include <algorithm>

namespace bough::views {

Graph graph(const Profile &profile, const Selection &selection,
            const GraphOptions &options) {
  View part = select(profile, selection);
  if (options.minShare > 0 || options.maxNodes > 0)
    part.profile = pruneFunctions(part.profile, {.metric = part.metric,
                                                 .minShare = options.minShare,
                                                 .maxNodes = options.maxNodes});
  Graph view{part, CallGraph(part.profile, part.metric)};
  view.cycles = view.graph.cycles();
  view.criticalPath = view.graph.criticalPath();
  return view;
}

void writeDot(std::ostream &out, const Graph &view, Spelling spelling) {
  Names names(view.profile, spelling);
  drawGraph(
      view.profile, view.metric,
      [&](FrameId function) { return names[function]; }, out);
}

void writeJson(std::ostream &out, const Graph &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    const CallGraph &graph = view.graph;
    auto writeIds = [&](const std::vector<FrameId> &functions) {
      json.array([&] {
        for (FrameId function : functions)
          json.value(function.index);
      });
    };
    json.objects("functions", graph.functions(), [&](FrameId function) {
      json.field("id", function.index);
      json.frame(function);
      json.field("self", graph.cost(function).self);
      json.field("inclusive", graph.cost(function).inclusive);
      json.field("calls", graph.calls(function));
    });
    json.objects("edges", graph.edges(), [&](const CallGraph::Edge &edge) {
      json.field("caller", edge.caller.index);
      json.field("callee", edge.callee.index);
      json.field("calls", edge.calls);
      json.field("inclusive", edge.cost);
    });
    json.key("cycles").array(
        [&] { std::ranges::for_each(view.cycles, writeIds); });
    json.key("critical_path");
    writeIds(view.criticalPath);
  });
}

} // namespace bough::views
