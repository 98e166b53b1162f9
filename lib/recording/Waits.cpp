#include "bough/Names.h"
#include "recording/Measures.h"
#include "sidedata/Locks.h"

#include <algorithm>
#include <fmt/core.h>

namespace bough::recording {
namespace {

using abi::WaitKind;

std::string nameOf(uint64_t kind) {
  constexpr const char *Names[] = {
      "",        "mutex",     "read lock", "write lock", "condition",
      "barrier", "semaphore", "join",      "I/O",        "sleep"};
  return kind < std::size(Names) ? Names[kind] : "";
}

class ObjectNames {
public:
  ObjectNames(const Image &image, Symbolizer &symbolizer) : image(image) {
    forEach<abi::VariableRecord>(
        image, [&](const ImageMeasure &, const abi::VariableRecord &variable) {
          const uint64_t place = variable.header.subject[1];
          const uint32_t module =
              image.moduleAt(place >> abi::VariableRecord::ModuleShift);
          if (module == None)
            return;
          const auto [symbol, offset] =
              symbolizer.open(image.modules[module])
                  .variableAt(static_cast<uint32_t>(place));
          if (!symbol.empty())
            variables[variable.header.subject[0]] =
                fullName(
                    {.name = symbol, .module = image.modules[module].path}) +
                (offset ? fmt::format("+{}", offset) : "");
        });
    // Static variables of several files may have one name.
    std::map<std::string, unsigned> uses;
    for (auto &[address, name] : variables)
      if (const unsigned earlier = uses[name]++)
        name += fmt::format("#{}", earlier + 1);
  }

  std::string operator()(uint64_t object,
                         WaitKind kind = WaitKind::Mutex) const {
    if (kind == WaitKind::Join) {
      // A handle is used again once its thread has been joined.
      const auto thread =
          std::find_if(image.threads.rbegin(), image.threads.rend(),
                       [&](const abi::ThreadRecord &thread) {
                         return thread.handle == object;
                       });
      return thread == image.threads.rend() ? "" : std::to_string(thread->tid);
    }
    const auto found = variables.find(object);
    return found != variables.end() ? found->second
           : object                 ? fmt::format("{:#x}", object)
                                    : "";
  }

private:
  const Image &image;
  std::map<uint64_t, std::string> variables;
};

void addState(const Image &image, const ImageMeasure &measure,
              const abi::LockStateRecord &state, const ObjectNames &names,
              SourceTree &tree, Builder &builder) {
  const abi::ThreadRecord &thread = image.threads[measure.thread];
  for (const abi::PastWait &wait : std::span(
           state.past, std::min<uint64_t>(state.pastCount, state.MaxPast)))
    side::attach(builder, tree.anyContextOf(measure.thread),
                 side::PastWait{nameOf(wait.kind), toValue(wait.startNanos),
                                toValue(wait.nanos)});

  const auto contextOf = [&](const abi::LockUse &use) {
    return tree.idOf(image.positionOf(use.slot).value_or(Position()),
                     measure.thread);
  };
  const auto describe = [&](const abi::LockUse &use) {
    return side::LockUse{image.process.header.pid, thread.tid,
                         nameOf(static_cast<uint64_t>(use.kind)),
                         names(use.object, use.kind)};
  };
  for (const abi::LockUse &use : std::span(
           state.held, std::min<uint64_t>(state.heldCount, state.MaxHeld)))
    side::attach(builder, contextOf(use), side::Holding{describe(use)});
  if (state.awaited.kind != WaitKind::None && !thread.endNanos)
    side::attach(builder, contextOf(state.awaited),
                 side::Awaiting{describe(state.awaited)});
}

} // namespace

void addWaits(const Image &image, SourceTree &tree, Symbolizer &symbolizer,
              Builder &builder) {
  if (!image.process.has(abi::WithLocks))
    return;
  if (image.process.has(abi::Static)) {
    builder.metadata().warnings.insert(
        "waits were not measured: link the program dynamically");
    return;
  }
  const MetricId count = builder.metric(metrics::Waits),
                 time = builder.metric(metrics::Waited);
  const ObjectNames names(image, symbolizer);
  forEach<abi::WaitRecord>(
      image, [&](const ImageMeasure &measure, const abi::WaitRecord &wait) {
        if (!wait.count)
          return;
        const ContextId context = tree.idOf(measure.position, measure.thread);
        const side::Awaited subject{nameOf(wait.header.subject[0]),
                                    names(wait.header.subject[1])};
        builder.add(context, count, toValue(wait.count));
        builder.add(context, time, toValue(wait.nanos));
        side::attach(builder, context, side::WaitCount{subject},
                     toValue(wait.count));
        side::attach(builder, context, side::WaitTime{subject},
                     toValue(wait.nanos));
      });
  forEach<abi::LockOrderRecord>(image, [&](const ImageMeasure &measure,
                                           const abi::LockOrderRecord &order) {
    if (order.count)
      side::attach(builder, tree.idOf(measure.position, measure.thread),
                   side::LockOrder{
                       image.process.header.pid, names(order.header.subject[0]),
                       names(order.header.subject[1]), names(order.gate)},
                   toValue(order.count));
  });
  forEach<abi::LockStateRecord>(image, [&](const ImageMeasure &measure,
                                           const abi::LockStateRecord &state) {
    addState(image, measure, state, names, tree, builder);
  });
}

} // namespace bough::recording
