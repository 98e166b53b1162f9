// The call graph in DOT: https://graphviz.org/doc/info/lang.html

#include "export/Dot.h"
#include "export/Exporting.h"

#include "analysis/Components.h"
#include "bough/Names.h"
#include "export/Writers.h"
#include "support/Quantities.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <ostream>

namespace bough {

/// A label is a quoted string in which Graphviz also expands `\N` and `&lt;`.
static std::string escape(std::string_view text) {
  constexpr std::size_t longest = 1000; // Graphviz refuses strings of 16 KiB.
  std::string escaped;
  for (char c : printable(text.substr(0, longest))) {
    if (c == '"' || c == '\\')
      escaped += '\\';
    escaped += c;
    if (c == '&')
      escaped += "amp;";
  }
  return text.size() > longest ? escaped + "…" : escaped;
}

void drawGraph(const Profile &profile, MetricId metric,
               const std::function<std::string(FrameId)> &nameOf,
               std::ostream &out) {
  CallGraph graph(profile, metric);
  Components components(graph);
  const MetricDescription &description = profile.description(metric);
  Value total = profile.total(metric);
  auto shareOf = [&](Value value) {
    return total > 0 ? std::clamp(double(value) / total, 0.0, 1.0) : 0;
  };
  auto describe = [&](Value value) {
    return description.format(value) +
           (total > 0 ? " (" + formatShare(value, total) + ')' : "");
  };
  std::vector<FrameId> path = graph.criticalPath();
  std::set<FrameId> criticalNodes(path.begin(), path.end());
  std::set<std::pair<FrameId, FrameId>> criticalEdges;
  for (std::size_t step = 1; step < path.size(); ++step)
    criticalEdges.emplace(path[step - 1], path[step]);

  out << fmt::format(R"(digraph calls {{
  graph [fontname=Helvetica, labelloc=t, label="{}: {}"];
  node [fontname=Helvetica, shape=box, style="filled,rounded"];
  edge [fontname=Helvetica, fontsize=10];
)",
                     escape(profile.metrics()[metric].name),
                     description.format(total));
  for (FrameId function : graph.functions()) {
    const Cost &cost = graph.cost(function);
    out << fmt::format(R"(  n{} [label="{}\ninclusive {}\nself {}", )"
                       R"(fillcolor="0.08 {:.2f} 1", penwidth={}];)",
                       function.index, escape(nameOf(function)),
                       describe(cost.inclusive), describe(cost.self),
                       0.05 + 0.85 * shareOf(cost.self),
                       criticalNodes.contains(function) ? 3 : 1)
        << '\n';
  }
  for (const CallGraph::Edge &edge : graph.edges()) {
    bool critical = criticalEdges.contains({edge.caller, edge.callee});
    // Nearly everything calls something that was pruned.
    if (edge.callee == graph.pruned() && !critical && shareOf(edge.cost) < 0.02)
      continue;
    bool cyclic = components.of[edge.caller] == components.of[edge.callee];
    out << fmt::format(
               R"(  n{} -> n{} [label="{}{}", style={}, color={}, penwidth={}];)",
               edge.caller.index, edge.callee.index,
               description.format(edge.cost),
               edge.calls == 0 ? "" : "\\n" + counted(edge.calls, "call"),
               cyclic ? "dashed" : "solid", critical ? "black" : "gray45",
               critical ? 3 : 1)
        << '\n';
  }
  out << "}\n";
}

void writeDot(const Profile &profile, const WriteOptions &options,
              std::ostream &out) {
  const MetricId metric = chosenMetric(profile, options);
  Column<FrameId, std::string> names = displayNames(profile);
  drawGraph(profile, metric, [&](FrameId frame) { return names[frame]; }, out);
}

} // namespace bough
