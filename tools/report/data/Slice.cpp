#include "Slice.h"

#include "BottomUp.h"
#include "Outline.h"
#include "bough/views/CallSites.h"
#include "bough/views/Graph.h"
#include "bough/views/Top.h"
#include "bough/views/Tree.h"

#include <limits>

namespace bough::report {
namespace {

using Edge = CallGraph::Edge;
using EdgeId = Id<struct EdgeTag>;

class Slice {
public:
  Slice(const Profile &profile, const Room &room)
      : Tree(profile), Limits(room), Frames(profile) {
    for (MetricId metric : profile.metrics().ids()) {
      const CallGraph &graph =
          Graphs.emplace_back(views::graph(profile, asItIs(profile, metric)))
              .graph;
      Column<FrameId, Cost> &costs =
          Costs.emplace_back(frameCosts(profile, metric));
      for (FrameId function : graph.functions())
        costs[function] = graph.cost(function);
    }
  }

  void writeReversed(JsonWriter &json) {
    writeBottomUp(json, Tree, Frames, Limits.contexts);
  }

  void write(JsonWriter &json, const Nomenclature &names) {
    json.objects("metrics", Tree.metrics().ids(), [&](MetricId metric) {
      json.field("name", Tree.metrics()[metric].name);
      json.field("unit", unitOf(Tree.description(metric)));
      json.field("total", Tree.total(metric));
    });
    if (Tree.hasContexts())
      json.key("tree").object([&] { writeTree(json); });
    chooseFrames();
    json.key("graph").object([&] { writeGraph(json); });
    json.key("flat").object([&] { writeFlat(json); });
    json.key("modules").object([&] { writeModules(json); });
    Frames.write(json, names);
  }

private:
  Column<ContextId, Value> counts(const Metric &count) const {
    MetricId metric = Tree.findMetric(count.name);
    Column<ContextId, Value> own =
        metric ? Tree.self(metric) : Column<ContextId, Value>(Tree.size());
    if (MetricId library = Tree.findMetric(metrics::LibraryCalls.name);
        library && count == metrics::Calls)
      for (ContextId context : Tree.contexts())
        own[context] += Tree.self(library)[context];
    return own;
  }

  void writeTree(JsonWriter &json) {
    Ranking<ContextId> ranking(Tree.size());
    Column<MetricId, std::vector<ContextId>> hot;
    for (MetricId metric : Tree.metrics().ids()) {
      Column<ContextId, Value> inclusive = Tree.inclusive(metric);
      for (ContextId context : Tree.contexts())
        ranking.claim(context, shareOf(inclusive[context], inclusive[Root]));
      const views::Hot path = views::hot(Tree, asItIs(Tree, metric));
      hot.emplace_back();
      for (const views::ContextRow &row : path.rows)
        ranking.claim(hot.back().emplace_back(row.context),
                      std::numeric_limits<double>::max());
    }
    Outline outline(Tree, std::move(ranking), Limits.contexts);
    outline.write(json, Frames);
    for (const Metric &count : {metrics::Calls, metrics::Iterations})
      outline.writeOwn(json, count.name, counts(count));
    json.objects("costs", Tree.metrics().ids(), [&](MetricId metric) {
      outline.writeCosts(json, Tree.selfCost(metric), Tree.inclusive(metric));
      std::erase_if(hot[metric],
                    [&](ContextId it) { return outline.row(it) < 0; });
      writeColumn(json, "hotPath", hot[metric],
                  [&](ContextId it) { return outline.row(it); });
    });
  }

  void chooseFrames() {
    Ranking<FrameId> ranking(Tree.frames().size());
    for (MetricId metric : Tree.metrics().ids()) {
      Value total = Tree.total(metric);
      for (FrameId frame : Tree.frames().ids())
        ranking.claim(frame, shareOf(Costs[metric][frame].inclusive, total));
    }
    for (FrameId frame : ranking.heaviest(Limits.frames))
      Frames.row(frame);
  }

  /// The edge of `graph` that has the ends of `edge`, or one that costs
  /// nothing.
  static Edge counterpart(const CallGraph &graph, const Edge &edge) {
    std::span<const Edge> edges = graph.callees(edge.caller);
    auto it = std::ranges::lower_bound(edges, edge.callee, {}, &Edge::callee);
    return it != edges.end() && it->callee == edge.callee ? *it : Edge();
  }

  /// An edge counts by what it means to the program and to either of its ends,
  /// so that a light function keeps its main callers too.
  std::vector<Edge> chooseEdges(std::span<const Edge> all) const {
    Column<EdgeId, Edge> edges;
    for (const Edge &edge : all)
      if (Frames.contains(edge.caller) && Frames.contains(edge.callee))
        edges.push_back(edge);
    Ranking<EdgeId> ranking(edges.size());
    for (MetricId metric : Graphs.ids()) {
      const CallGraph &graph = Graphs[metric].graph;
      Value total = Tree.total(metric);
      for (EdgeId id : edges.ids()) {
        Value cost = counterpart(graph, edges[id]).cost;
        for (FrameId end : {edges[id].caller, edges[id].callee})
          ranking.claim(id, shareOf(cost, graph.cost(end).inclusive) *
                                shareOf(cost, total));
      }
    }
    std::vector<Edge> chosen;
    for (EdgeId id : ranking.heaviest(Limits.edges))
      chosen.push_back(edges[id]);
    return chosen;
  }

  /// The calling lines of `edges`, of each the heaviest in any metric.
  void writeSites(JsonWriter &json, std::span<const Edge> edges) const {
    constexpr std::size_t MostOfEdge = 12;
    using Key = std::tuple<std::size_t, std::string, std::uint32_t>;
    struct Site {
      std::map<MetricId, views::CallSite> byMetric;
      bool isHeavy = false;
    };
    std::map<Key, Site> sites;
    for (MetricId metric : Tree.metrics().ids()) {
      views::CallSites found = views::callSites(Tree, metric);
      for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        std::size_t rank = 0;
        for (const views::CallSite &own :
             found[{edges[edge].caller, edges[edge].callee}]) {
          Site &site = sites[{edge, own.file, own.line}];
          site.byMetric[metric] = own;
          site.isHeavy |= rank++ < MostOfEdge;
        }
      }
    }
    std::erase_if(sites, [](const auto &it) { return !it.second.isHeavy; });

    std::map<std::string, std::size_t> files;
    for (const auto &[key, site] : sites)
      files[std::get<1>(key)];
    std::vector<std::string> paths;
    for (auto &[path, index] : files) {
      index = paths.size();
      paths.push_back(path);
    }
    json.list("files", paths);
    writeColumn(json, "edge", sites,
                [](const auto &it) { return std::get<0>(it.first); });
    writeColumn(json, "file", sites,
                [&](const auto &it) { return files[std::get<1>(it.first)]; });
    writeColumn(json, "line", sites,
                [](const auto &it) { return std::get<2>(it.first); });
    writeColumn(json, "calls", sites, [](const auto &it) {
      return it.second.byMetric.begin()->second.calls;
    });
    json.objects("costs", Tree.metrics().ids(), [&](MetricId metric) {
      const auto siteOf = [&](const auto &it) {
        const auto found = it.second.byMetric.find(metric);
        return found == it.second.byMetric.end() ? views::CallSite()
                                                 : found->second;
      };
      writeColumn(json, "inclusive", sites,
                  [&](const auto &it) { return siteOf(it).cost; });
      writeColumn(json, "estimated", sites,
                  [&](const auto &it) { return int{siteOf(it).estimated}; });
    });
  }

  void writeGraph(JsonWriter &json) {
    std::span<const Edge> all = Graphs.front().graph.edges();
    std::vector<Edge> edges = chooseEdges(all);
    json.field("omitted", all.size() - edges.size());
    writeColumn(json, "caller", edges,
                [&](const Edge &edge) { return Frames.row(edge.caller); });
    writeColumn(json, "callee", edges,
                [&](const Edge &edge) { return Frames.row(edge.callee); });
    writeColumn(json, "calls", edges, &Edge::calls);
    json.key("sites").object([&] { writeSites(json, edges); });
    json.objects("costs", Graphs, [&](const views::Graph &view) {
      writeColumn(json, "inclusive", edges, [&](const Edge &edge) {
        return counterpart(view.graph, edge).cost;
      });
      std::vector<FrameId> path = view.criticalPath;
      path.resize(std::min(path.size(), Limits.frames));
      writeColumn(json, "criticalPath", path,
                  [&](FrameId function) { return Frames.row(function); });
    });
  }

  void writeFlat(JsonWriter &json) const {
    std::span<const FrameId> frames = Frames.frames();
    json.field("omitted", Tree.frames().size() - frames.size());
    for (const Metric &count : {metrics::Calls, metrics::Iterations}) {
      Column<ContextId, Value> own = counts(count);
      Column<FrameId, Value> sums(Tree.frames().size());
      for (ContextId context : Tree.contexts())
        sums[Tree.frameId(context)] += own[context];
      writeColumn(json, count.name, frames,
                  [&](FrameId frame) { return sums[frame]; });
    }
    const CallGraph &graph = Graphs.front().graph;
    writeColumn(json, "callers", frames,
                [&](FrameId frame) { return graph.callers(frame).size(); });
    writeColumn(json, "callees", frames,
                [&](FrameId frame) { return graph.callees(frame).size(); });
    json.objects("costs", Costs, [&](const Column<FrameId, Cost> &costs) {
      writeColumn(json, "self", frames,
                  [&](FrameId frame) { return costs[frame].self; });
      writeColumn(json, "inclusive", frames,
                  [&](FrameId frame) { return costs[frame].inclusive; });
    });
  }

  void writeModules(JsonWriter &json) const {
    Column<MetricId, std::map<std::string, Cost>> costs(Tree.metrics().size());
    std::set<std::string> names;
    for (MetricId metric : costs.ids()) {
      const views::Top top = views::top(Tree, asItIs(Tree, metric),
                                        {views::TopOptions::By::Module});
      for (const views::Top::Row &row : top.rows)
        costs[metric][*names.insert(row.name).first] = row.cost;
    }
    json.list("name", names);
    json.objects("costs", costs.ids(), [&](MetricId metric) {
      writeColumn(json, "self", names, [&](const std::string &name) {
        return costs[metric][name].self;
      });
      writeColumn(json, "inclusive", names, [&](const std::string &name) {
        return costs[metric][name].inclusive;
      });
    });
  }

  const Profile &Tree;
  Room Limits;
  FrameTable Frames;
  Column<MetricId, views::Graph> Graphs;
  /// Of a function with its loops, and of each loop.
  Column<MetricId, Column<FrameId, Cost>> Costs;
};

} // namespace

void addSlice(Parts &parts, const std::string &name, const Profile &profile,
              const Nomenclature &names, const Room &room) {
  Slice slice(profile, room);
  // This comes first, as it adds to the frames of the slice.
  if (profile.hasContexts())
    parts.add("bottom-up/" + name,
              [&](JsonWriter &json) { slice.writeReversed(json); });
  parts.add("slice/" + name,
            [&](JsonWriter &json) { slice.write(json, names); });
}

} // namespace bough::report
