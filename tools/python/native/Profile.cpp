// A profile's tables, its transforms, and loading and saving it.

#include "Binding.h"
#include "bough/Costs.h"
#include "bough/Filter.h"
#include "bough/IO.h"
#include "bough/Merge.h"
#include "bough/Names.h"
#include "bough/Prune.h"
#include "io/Inputs.h"
#include "support/Text.h"

#include <algorithm>
#include <sstream>

namespace bough::python {
namespace {

py::dict dictOf(const Properties &properties) {
  py::dict dict;
  for (const auto &[name, value] : properties)
    dict[text(name)] = text(value);
  return dict;
}

/// A column of ids, in which none is -1.
template <auto Member>
py::array idsOf(const Profile &profile) {
  std::vector<std::int32_t> ids;
  ids.reserve(profile.size());
  for (ContextId context : IdRange<ContextId>(0, profile.size()))
    ids.push_back(indexOf((profile.*Member)(context)));
  return arrayOf(std::move(ids));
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

py::tuple descriptionOf(const Profile &profile, Text metric) {
  const MetricDescription &it = profile.description(profile.metric(metric));
  return py::make_tuple(int(it.accuracy), int(it.subject), int(it.accumulation),
                        int(it.notation), it.checked, text(it.sampleCount));
}

MetricDescription makeDescription(int accuracy, int subject, int accumulation,
                                  int notation, bool checked,
                                  Text sampleCount) {
  return {.accuracy = MetricDescription::Accuracy(accuracy),
          .subject = MetricDescription::Subject(subject),
          .accumulation = MetricDescription::Accumulation(accumulation),
          .notation = MetricDescription::Notation(notation),
          .checked = checked,
          .sampleCount = sampleCount};
}

py::tuple tupleOf(const Attachment &attachment) {
  return py::make_tuple(indexOf(attachment.context), indexOf(attachment.caller),
                        text(attachment.name), py::bytes(attachment.bytes),
                        attachment.weight);
}

/// The row of a table of readers or writers that has this name.
template <typename Format>
const Format &findFormat(const std::vector<Format> &formats, Text name) {
  auto found = std::ranges::find(formats, name, &Format::name);
  if (found != formats.end())
    return *found;
  std::vector<std::string> names;
  for (const Format &known : formats)
    names.push_back(known.name);
  throw Error("there is no format \"" + name + "\"; the formats are " +
              join(names, ", "));
}

void write(const Profile &profile, Text path, Text format,
           const std::optional<std::string> &metric) {
  const Writer &writer = findFormat(builtInWriters(), format);
  WriteOptions options{metric ? profile.metric(*metric) : MetricId()};
  replaceFile(path,
              [&](std::ostream &out) { writer.write(profile, options, out); });
}

py::bytes toBytes(const Profile &profile) {
  std::ostringstream out;
  findFormat(builtInWriters(), "bough").write(profile, {}, out);
  return out.str();
}

/// Does not use read(), which would give a run to a profile that has none.
Profile fromBytes(Text bytes) {
  Source source = Source::fromBytes("a pickled profile", bytes);
  return findFormat(builtInReaders(), "bough").read(source);
}

} // namespace

void bindProfile(py::module_ &module) {
  py::class_<MetricDescription>(module, "MetricDescription")
      .def(py::init(&makeDescription))
      .def("format", &MetricDescription::format);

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
      .def("description", descriptionOf)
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
      .def("attachments",
           [](const Profile &it) { return listOf(it.attachments(), tupleOf); })
      .def("attachments_on",
           [](const Profile &it, std::int64_t context) {
             return listOf(
                 it.attachments(checkedId<ContextId>(context, it.size())),
                 tupleOf);
           })
      .def("sum_threads", sumThreads, Unlocked())
      .def("under_creators", underCreators, Unlocked())
      .def("subtract", subtract, Unlocked())
      .def(
          "split",
          [](const Profile &it, int by) { return split(it, Split(by)); },
          Unlocked())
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
      .def("store", py::overload_cast<const Profile &, Text, int>(save),
           Unlocked())
      .def("to_bytes", toBytes);
  module.def("from_bytes", fromBytes);
  module.def(
      "load",
      [](const std::vector<std::string> &paths, bool keepThreads, bool keepTags,
         Text traceMetadata) {
        const std::vector readers = readersWithTraceMetadata(traceMetadata);
        return load(paths, {.keepThreads = keepThreads,
                            .readers = readers,
                            .keepTags = keepTags});
      },
      Unlocked());
  module.def(
      "merge",
      [](const std::vector<Profile> &profiles, bool keepThreads) {
        return merge(profiles, {.keepThreads = keepThreads});
      },
      Unlocked());
}

} // namespace bough::python
