// bough._native: the library, in plain tuples and arrays. The classes that
// users see are written in Python on top of it; _native.pyi gives these types.
//
// Nothing here takes an id, so nothing can be out of range.

#include "bough/Costs.h"
#include "bough/Diff.h"
#include "bough/Filter.h"
#include "bough/Merge.h"
#include "bough/Names.h"
#include "bough/Prune.h"
#include "io/Formats.h"
#include "support/Text.h"

#include <algorithm>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <sstream>

namespace py = pybind11;

namespace bough {
namespace {

/// Names may be any bytes. Those that are not UTF-8 are kept as in file names.
py::str text(std::string_view bytes) {
  PyObject *decoded =
      PyUnicode_DecodeUTF8(bytes.data(), bytes.size(), "surrogateescape");
  if (!decoded)
    throw py::error_already_set();
  return py::reinterpret_steal<py::str>(decoded);
}

template <typename Rows, typename Convert>
py::list listOf(const Rows &rows, Convert convert) {
  py::list list;
  for (const auto &row : rows)
    list.append(convert(row));
  return list;
}

py::dict dictOf(const Properties &properties) {
  py::dict dict;
  for (const auto &[name, value] : properties)
    dict[text(name)] = text(value);
  return dict;
}

/// A read-only array over what `owner` holds, which lives as long as any view.
template <typename Owner, typename View>
py::array arrayOver(Owner owner, View view) {
  auto held = std::make_unique<Owner>(std::move(owner));
  const auto &column = view(*held);
  py::capsule base(held.get(),
                   [](void *object) { delete static_cast<Owner *>(object); });
  held.release();
  py::array array(column.size(), column.data(), base);
  array.attr("setflags")(py::arg("write") = false);
  return array;
}

template <typename T>
py::array arrayOf(std::vector<T> values) {
  return arrayOver(std::move(values),
                   [](const auto &column) -> const auto & { return column; });
}

/// A column of ids, in which none is -1.
template <auto Member>
py::array idsOf(const Profile &profile) {
  std::vector<std::int32_t> ids;
  ids.reserve(profile.size());
  for (ContextId context : IdRange<ContextId>(0, profile.size()))
    ids.push_back(static_cast<std::int32_t>((profile.*Member)(context).index));
  return arrayOf(std::move(ids));
}

/// Lets other threads run during `work`, which must not touch Python.
template <typename Work>
auto unlocked(Work work) {
  py::gil_scoped_release released;
  return work();
}

py::list framesOf(const Profile &profile) {
  Column<FrameId, std::string> names = exportedNames(profile);
  return listOf(names.ids(), [&](FrameId id) {
    const Frame &frame = profile.frames()[id];
    return py::make_tuple(text(names[id]), int(frame.kind), text(frame.name),
                          text(frame.file), frame.line, text(frame.module),
                          frame.system);
  });
}

py::list runsOf(const Profile &profile) {
  return listOf(profile.metadata().runs, [](const Run &run) {
    return py::make_tuple(listOf(run.command, text), text(run.host),
                          run.startNanos, run.wallNanos, int(run.ending),
                          run.status, text(run.commit), dictOf(run.parameters),
                          dictOf(run.properties));
  });
}

py::list threadsOf(const Profile &profile) {
  return listOf(profile.threads(), [](const Thread &thread) {
    return py::make_tuple(thread.run, thread.pid, thread.tid, text(thread.name),
                          dictOf(thread.properties));
  });
}

py::list functionsOf(const Profile &profile, const std::string &metric) {
  Column<FrameId, Cost> costs = functionCosts(profile, profile.metric(metric));
  py::list functions;
  for (FrameId id : costs.ids())
    if (!profile.frames()[id].owner)
      functions.append(
          py::make_tuple(id.index, costs[id].self, costs[id].inclusive));
  return functions;
}

void write(const Profile &profile, const std::string &path,
           const std::string &format,
           const std::optional<std::string> &metric) {
  auto writer = std::ranges::find(builtInWriters(), format, &Writer::name);
  if (writer == builtInWriters().end()) {
    std::vector<std::string> names;
    for (const Writer &known : builtInWriters())
      names.push_back(known.name);
    throw Error("there is no format \"" + format + "\"; the formats are " +
                join(names, ", "));
  }
  WriteOptions options{metric ? profile.metric(*metric) : MetricId()};
  replaceFile(path,
              [&](std::ostream &out) { writer->write(profile, options, out); });
}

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

void bindProfile(py::module_ &module) {
  using Unlocked = py::call_guard<py::gil_scoped_release>;
  using Text = const std::string &;
  py::class_<Profile>(module, "Profile")
      .def("equals", [](const Profile &a, const Profile &b) { return a == b; })
      .def("size", &Profile::size)
      .def("has_contexts", &Profile::hasContexts)
      .def("frames", framesOf)
      .def("runs", runsOf)
      .def("threads", threadsOf)
      .def("warnings",
           [](const Profile &it) {
             return listOf(it.metadata().warnings, text);
           })
      .def("metrics",
           [](const Profile &it) {
             return listOf(it.metrics(), [](const Metric &metric) {
               return py::make_tuple(text(metric.name), text(metric.unit));
             });
           })
      .def("default_metric",
           [](const Profile &it) {
             if (it.metrics().empty())
               throw Error("the profile holds no measurements");
             return text(it.metrics()[it.defaultMetric()].name);
           })
      .def("parents", idsOf<&Profile::parent>)
      .def("subtree_ends", idsOf<&Profile::subtreeEnd>)
      .def("frame_ids", idsOf<&Profile::frameId>)
      .def("thread_ids", idsOf<&Profile::thread>)
      .def("self",
           [](const Profile &it, Text name) {
             // The copy shares its tables. It needs no metadata.
             Profile tables = it;
             tables.metadata() = {};
             return arrayOver(std::move(tables),
                              [&](const Profile &held) -> const auto & {
                                return held.self(held.metric(name));
                              });
           })
      .def("inclusive",
           [](const Profile &it, Text name) {
             it.requireContexts("an inclusive value by context");
             return arrayOf(it.inclusive(it.metric(name)));
           })
      .def("total", [](const Profile &it,
                       Text name) { return it.total(it.metric(name)); })
      .def("functions", functionsOf)
      .def("sum_threads", sumThreads, Unlocked())
      .def(
          "filter",
          [](const Profile &it, Text focus, Text ignore, Text hide,
             Text showFrom, Text thread, int system, bool loops,
             std::size_t depth) {
            return filter(it, {focus, ignore, hide, showFrom, thread,
                               SystemFrames(system), loops, depth});
          },
          Unlocked())
      .def(
          "prune",
          [](const Profile &it, Text metric, double minShare, Value minValue,
             std::size_t maxDepth, std::size_t maxNodes) {
            return prune(it, {it.metric(metric), minShare, minValue, maxDepth,
                              maxNodes});
          },
          Unlocked())
      .def("save", write, Unlocked())
      .def("to_bytes", [](const Profile &it) {
        std::ostringstream out;
        writeStored(it, {}, out);
        return py::bytes(out.str());
      });
}

void bindDiff(py::module_ &module) {
  using Text = const std::string &;
  py::class_<Diff>(module, "Diff")
      .def(py::init([](const Profile &before, const Profile &after) {
        return unlocked([&] { return Diff(before, after); });
      }))
      .def("tree", [](const Diff &it) { return it.tree(); })
      .def("default_metric",
           [](const Diff &it) { return text(it.defaultMetric().name); })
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
      .def("functions",
           [](const Diff &it, Text metric, bool normalize) {
             return listOf(it.functions({metric, normalize}),
                           [](const Diff::Function &function) {
                             return py::make_tuple(function.frame.index,
                                                   tupleOf(function.self),
                                                   tupleOf(function.inclusive));
                           });
           })
      .def("causes", [](const Diff &it, Text metric, bool normalize) {
        it.tree().requireContexts("a difference by cause");
        return listOf(
            it.causes({metric, normalize}).greatest, [](const Cause &cause) {
              return py::make_tuple(cause.context.index, int(cause.kind),
                                    tupleOf(cause.delta));
            });
      });
}

void bindError(py::module_ &module) {
  // The type has to outlive every call, so it is never released.
  static py::handle type = py::exception<Error>(module, "Error").release();
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error &error) {
      PyErr_SetString(type.ptr(), printable(error.what()).c_str());
    }
  });
}

} // namespace
} // namespace bough

PYBIND11_MODULE(_native, module) {
  using namespace bough;
  using Unlocked = py::call_guard<py::gil_scoped_release>;
  module.attr("version") = BOUGH_VERSION;
  bindError(module);
  bindProfile(module);
  bindDiff(module);
  module.def(
      "load",
      [](const std::vector<std::string> &paths, bool keepThreads) {
        return load(paths, {.keepThreads = keepThreads});
      },
      Unlocked());
  module.def(
      "merge",
      [](const std::vector<Profile> &profiles, bool keepThreads) {
        return merge(profiles, {.keepThreads = keepThreads});
      },
      Unlocked());
  module.def("from_bytes", [](const std::string &bytes) {
    Source source = Source::fromBytes("a pickled profile", bytes);
    return readStored(source);
  });
}
