#include "bough/views/Callers.h"

#include "bough/Names.h"
#include "views/Asking.h"
#include "views/Json.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough::views {
namespace {

using Edge = CallGraph::Edge;

std::vector<Edge> heaviestFirst(std::span<const Edge> edges) {
  std::vector sorted(edges.begin(), edges.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const Edge &edge) {
    return std::pair(edge.cost, edge.calls);
  });
  return sorted;
}

std::vector<FrameId> findFunctions(const View &view, const std::string &name) {
  const Profile &profile = view.profile;
  std::vector<FrameId> matching, exact;
  for (FrameId frame : findFrames(profile, name)) {
    if (profile.frames()[frame].owner)
      continue;
    matching.push_back(frame);
    std::string own = shortName(profile.frames()[frame]);
    if (own == name || own.ends_with("::" + name))
      exact.push_back(frame);
  }
  if (matching.empty())
    throwEmpty(view,
               fmt::format("no function matches \"{}\"; if it is inside a "
                           "system header, add --system show",
                           name));
  return exact.empty() ? matching : exact;
}

void writeSite(Json &json, const CallSite &site) {
  json.field("file", site.file);
  json.field("line", site.line);
  json.field("calls", site.calls);
  json.field("cost", site.cost);
  json.field("estimated", site.estimated);
}

void writeEdges(Json &json, const char *key, std::span<const Edge> edges,
                FrameId Edge::*end, const CallSites &sites) {
  json.objects(key, edges, [&](const Edge &edge) {
    json.frame(edge.*end);
    json.field("calls", edge.calls);
    json.field("inclusive", edge.cost);
    const auto found = sites.find({edge.caller, edge.callee});
    json.objects("sites",
                 found == sites.end() ? std::span<const CallSite>()
                                      : found->second,
                 [&](const CallSite &site) { writeSite(json, site); });
  });
}

} // namespace

Callers callers(const Profile &profile, const std::string &name,
                const Selection &selection) {
  Callers view{select(profile, selection)};
  CallGraph graph(view.profile, view.metric);
  for (FrameId function : findFunctions(view, name))
    view.rows.push_back({function, graph.cost(function), graph.calls(function),
                         heaviestFirst(graph.callers(function)),
                         heaviestFirst(graph.callees(function))});
  std::ranges::stable_sort(
      view.rows, std::greater(),
      [](const Callers::Row &row) { return row.cost.inclusive; });

  CallSites sites = callSites(view.profile, view.metric);
  for (const Callers::Row &row : view.rows)
    for (const std::vector<Edge> *edges : {&row.callers, &row.callees})
      for (const Edge &edge : *edges)
        view.sites.insert(sites.extract({edge.caller, edge.callee}));
  return view;
}

void writeJson(std::ostream &out, const Callers &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    json.objects("functions", view.rows, [&](const Callers::Row &row) {
      json.frame(row.function);
      json.field("self", row.cost.self);
      json.field("inclusive", row.cost.inclusive);
      json.field("calls", row.calls);
      writeEdges(json, "callers", row.callers, &Edge::caller, view.sites);
      writeEdges(json, "callees", row.callees, &Edge::callee, view.sites);
    });
  });
}

} // namespace bough::views
