// What takes several profiles of one program: a diff, and the fit of growth.

#include "Binding.h"
#include "bough/Diff.h"
#include "bough/Growth.h"

namespace bough::python {
namespace {

py::tuple tupleOf(const Delta &delta) {
  return py::make_tuple(delta.before, delta.after, delta.noise);
}

py::tuple columnsOf(const Column<ContextId, Delta> &deltas) {
  auto column = [&]<typename T>(T Delta::*member) {
    std::vector<T> values;
    values.reserve(deltas.size());
    for (const Delta &delta : deltas)
      values.push_back(delta.*member);
    return arrayOf(std::move(values));
  };
  return py::make_tuple(column(&Delta::before), column(&Delta::after),
                        column(&Delta::noise));
}

py::list functionsOf(const Diff &diff, Text metric, bool normalize) {
  return listOf(diff.functions({metric, normalize}),
                [](const Diff::Function &it) {
                  return py::make_tuple(it.frame.index, tupleOf(it.self),
                                        tupleOf(it.inclusive), int(it.presence),
                                        tupleOf(it.calls));
                });
}

py::list edgesOf(const Diff &diff, Text metric, bool normalize) {
  return listOf(diff.edges({metric, normalize}), [](const Diff::Edge &it) {
    return py::make_tuple(it.caller.index, it.callee.index, tupleOf(it.cost),
                          int(it.presence), tupleOf(it.calls));
  });
}

py::list causesOf(const Diff &diff, Text metric, bool normalize) {
  diff.tree().requireContexts("a difference by cause");
  return listOf(diff.causes({metric, normalize}).greatest, [](const Cause &it) {
    return py::make_tuple(it.context.index, int(it.kind), tupleOf(it.delta));
  });
}

py::list movesOf(const Diff &diff) {
  return listOf(diff.moves(), [](const Move &it) {
    return py::make_tuple(it.from.index, it.to.index, it.renamed);
  });
}

py::array presencesOf(const Diff &diff) {
  std::vector<std::uint8_t> presences;
  presences.reserve(diff.tree().size());
  for (ContextId context : IdRange<ContextId>(0, diff.tree().size()))
    presences.push_back(static_cast<std::uint8_t>(diff.presence(context)));
  return arrayOf(std::move(presences));
}

py::tuple growthOf(const std::vector<Profile> &profiles,
                   const std::vector<double> &sizes, Text metric) {
  Growth growth = unlocked([&] { return fitGrowth(profiles, sizes, metric); });
  py::list curves = listOf(growth.curves, [](const Growth::Curve &it) {
    return py::make_tuple(it.context.index, text(it.metric),
                          int(it.fit.complexity), it.fit.quality, it.begins,
                          it.values);
  });
  return py::make_tuple(growth.tree, growth.sizes, curves);
}

} // namespace

void bindComparing(py::module_ &module) {
  py::class_<Diff>(module, "Diff")
      .def(py::init([](const Profile &before, const Profile &after) {
        return unlocked([&] { return Diff(before, after); });
      }))
      .def("tree", [](const Diff &it) { return it.tree(); })
      .def("default_metric",
           [](const Diff &it) { return text(it.defaultMetric().name); })
      .def("has_metric", &Diff::hasMetric)
      .def("total",
           [](const Diff &it, Text metric, bool normalize) {
             return tupleOf(it.total({metric, normalize}));
           })
      .def("contexts",
           [](const Diff &it, Text metric, bool normalize) {
             it.tree().requireContexts("a difference by context");
             auto [self, inclusive] = it.contexts({metric, normalize});
             return py::make_tuple(columnsOf(self), columnsOf(inclusive));
           })
      .def("functions", functionsOf)
      .def("edges", edgesOf)
      .def("causes", causesOf)
      .def("moves", movesOf)
      .def("presences", presencesOf);
  module.def("growth", growthOf);
}

} // namespace bough::python
