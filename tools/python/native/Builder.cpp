// The builder and its streams. The library takes for granted that ids are its
// own and that a finished builder is left alone. Here both are checked.

#include "bough/Builder.h"
#include "Binding.h"
#include "bough/Stream.h"

#include <algorithm>
#include <optional>

namespace bough::python {
namespace {

/// The number of a frame, thread or context, as it comes from Python.
using Index = std::int64_t;

class CheckedBuilder {
public:
  explicit CheckedBuilder(bool graphOnly) : GraphOnly(graphOnly) {
    // Like a profile that was read, it is of one run, to which threads refer.
    open().metadata().runs.emplace_back();
    if (graphOnly)
      open().setGraphOnly();
  }

  void metric(Text name, Text unit,
              const std::optional<MetricDescription> &description = {}) {
    MetricId id = open().metric({name, unit});
    if (description)
      open().describe(id, *description);
    Metrics[name] = id;
  }

  Index frame(int kind, Text name, Text file, std::uint32_t line, Text module,
              bool system, bool local, std::optional<Index> owner, Text nest) {
    Frame frame{.kind = FrameKind(kind),
                .name = name,
                .file = file,
                .line = line,
                .module = module,
                .system = system,
                .local = local,
                .nest = nest};
    if (owner) {
      frame.owner = frameAt(*owner);
      if (!frame.isScope() || open().frames()[frame.owner].isScope())
        throw Error(
            "only a loop or a region has an owner, which is a function");
    }
    return open().frame(frame).index;
  }

  Index function(Text name) { return open().function(name).index; }

  Index thread(Text name, std::int64_t pid, std::int64_t tid) {
    ThreadId id = open().thread({.pid = pid, .tid = tid, .name = name});
    Threads = std::max<std::size_t>(Threads, id.index + 1);
    return id.index;
  }

  Index child(Index parent, Index frame, std::optional<Index> thread) {
    if (contextAt(parent) != Root)
      requireTree();
    return handOut(
        open().child(contextAt(parent), frameAt(frame), threadAt(thread)));
  }

  void add(Index context, Text metric, Value value) {
    open().add(contextAt(context), metricNamed(metric), value);
  }

  void locate(Index context, Text metric, Value value, Text file,
              std::uint32_t line, Text symbol, Text module,
              std::uint64_t address) {
    if (contextAt(context) == Root)
      throw Error("the root has no values to locate");
    open().locate(contextAt(context), {file, line, symbol, module, address},
                  metricNamed(metric), value);
  }

  void addCrossCall(Index caller, Index callee, Text metric, Value value) {
    if (contextAt(callee) == Root)
      throw Error("the root cannot be called");
    open().addCrossCall(contextAt(caller), contextAt(callee),
                        metricNamed(metric), value);
  }

  void attach(Index context, std::optional<Index> caller, Text name, Text bytes,
              Value weight) {
    open().attach({contextAt(context),
                   caller ? contextAt(*caller) : ContextId(), name, bytes,
                   weight});
  }

  /// Other threads may run meanwhile, so the builder is taken away first.
  Profile finish() {
    Builder taken = std::move(open());
    Target.reset();
    return unlocked([&] { return std::move(taken).finish(); });
  }

private:
  friend class CheckedStream;

  Builder &open() {
    if (!Target)
      throw Error("the builder is finished");
    return *Target;
  }

  void requireTree() const {
    if (GraphOnly)
      throw Error("a call graph has no stacks; make each function a child of "
                  "the root, and give its calls to add_cross_call()");
  }

  /// Contexts are numbered from 0 without gaps, so any id up to the greatest
  /// that Python was given is sound.
  Index handOut(ContextId context) {
    Contexts = std::max<std::size_t>(Contexts, context.index + 1);
    return context.index;
  }

  ContextId contextAt(Index index) const {
    return checkedId<ContextId>(index, Contexts);
  }

  FrameId frameAt(Index index) {
    return checkedId<FrameId>(index, open().frames().size());
  }

  ThreadId threadAt(std::optional<Index> index) const {
    return index ? checkedId<ThreadId>(*index, Threads) : ThreadId();
  }

  MetricId metricNamed(Text name) const {
    auto found = Metrics.find(name);
    if (found == Metrics.end())
      throw Error("the builder has no metric \"" + name +
                  "\"; declare it with metric()");
    return found->second;
  }

  std::optional<Builder> Target{std::in_place};
  bool GraphOnly;
  std::map<std::string, MetricId> Metrics;
  std::size_t Contexts = 1, Threads = 0;
};

/// Python keeps the builder alive for as long as its stream.
class CheckedStream {
public:
  CheckedStream(CheckedBuilder &builder, std::optional<Index> thread,
                const std::optional<std::string> &clock, bool foldRecursion)
      : Owner(&builder),
        Events(builder.open(),
               {builder.threadAt(thread),
                clock ? builder.metricNamed(*clock) : MetricId(),
                foldRecursion ? placeFoldingRecursion : placeExactly}) {
    builder.requireTree();
    builder.metric(metrics::Calls.name, metrics::Calls.unit);
  }

  Index enter(Index frame, Value time) {
    return Owner->handOut(open().enter(Owner->frameAt(frame), time));
  }
  void exit(Value time) { open().exit(time); }
  void exitAll(Value time) { open().exitAll(time); }
  Index current() const { return Events.current().index; }

private:
  Stream &open() {
    Owner->open();
    return Events;
  }

  CheckedBuilder *Owner;
  Stream Events;
};

} // namespace

void bindBuilder(py::module_ &module) {
  py::class_<CheckedBuilder>(module, "Builder")
      .def(py::init<bool>())
      .def("metric", &CheckedBuilder::metric)
      .def("frame", &CheckedBuilder::frame)
      .def("function", &CheckedBuilder::function)
      .def("thread", &CheckedBuilder::thread)
      .def("child", &CheckedBuilder::child)
      .def("add", &CheckedBuilder::add)
      .def("locate", &CheckedBuilder::locate)
      .def("add_cross_call", &CheckedBuilder::addCrossCall)
      .def("attach", &CheckedBuilder::attach)
      .def("finish", &CheckedBuilder::finish);

  py::class_<CheckedStream>(module, "Stream")
      .def(py::init<CheckedBuilder &, std::optional<Index>,
                    const std::optional<std::string> &, bool>(),
           py::keep_alive<1, 2>())
      .def("enter", &CheckedStream::enter)
      .def("exit", &CheckedStream::exit)
      .def("exit_all", &CheckedStream::exitAll)
      .def("current", &CheckedStream::current);
}

} // namespace bough::python
