// The call graph and its walks. A function is known by the index of its frame.

#include "bough/CallGraph.h"
#include "Binding.h"

namespace bough::python {
namespace {

FrameId functionAt(const CallGraph &graph, std::int64_t index) {
  return checkedId<FrameId>(index, graph.size());
}

py::list idsOf(std::span<const FrameId> functions) {
  return listOf(functions, [](FrameId id) { return id.index; });
}

py::list rowsOf(std::span<const CallGraph::Edge> edges) {
  return listOf(edges, [](const CallGraph::Edge &it) {
    return py::make_tuple(it.caller.index, it.callee.index, it.calls, it.cost);
  });
}

GraphWalk startWalk(const CallGraph &graph, int order,
                    const std::vector<std::int64_t> &indices) {
  std::vector<FrameId> starts;
  for (std::int64_t index : indices)
    starts.push_back(functionAt(graph, index));
  return {graph, Search(order), starts};
}

} // namespace

void bindCallGraph(py::module_ &module) {
  py::class_<GraphWalk>(module, "GraphWalk")
      .def("current", [](GraphWalk &it) { return indexOf(*it.begin()); })
      .def("skip_callees", &GraphWalk::skipCallees)
      .def("advance", &GraphWalk::advance);

  py::class_<CallGraph>(module, "CallGraph")
      .def(py::init([](const Profile &profile, Text metric) {
        return unlocked(
            [&] { return CallGraph(profile, profile.metric(metric)); });
      }))
      .def("functions",
           [](const CallGraph &it) { return idsOf(it.functions()); })
      .def("entries", [](const CallGraph &it) { return idsOf(it.entries()); })
      .def("figures",
           [](const CallGraph &it, std::int64_t index) {
             FrameId id = functionAt(it, index);
             return py::make_tuple(it.cost(id).self, it.cost(id).inclusive,
                                   it.calls(id));
           })
      .def("edges", [](const CallGraph &it) { return rowsOf(it.edges()); })
      .def("callers",
           [](const CallGraph &it, std::int64_t index) {
             return rowsOf(it.callers(functionAt(it, index)));
           })
      .def("callees",
           [](const CallGraph &it, std::int64_t index) {
             return rowsOf(it.callees(functionAt(it, index)));
           })
      .def("cycles",
           [](const CallGraph &it) { return listOf(it.cycles(), idsOf); })
      .def("critical_path",
           [](const CallGraph &it) { return idsOf(it.criticalPath()); })
      .def("walk", startWalk, py::keep_alive<0, 1>());
}

} // namespace bough::python
