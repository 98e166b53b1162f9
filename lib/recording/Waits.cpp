#include "bough/Names.h"
#include "recording/Measures.h"
#include "sidedata/Locks.h"

#include <algorithm>
#include <fmt/format.h>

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
    for (const auto &[address, it] : nameAddresses(image, symbolizer))
      if (!it.symbol.empty())
        variables[address] =
            fullName({.name = it.symbol, .module = it.module->path}) +
            (it.offset ? fmt::format("+{}", it.offset) : "");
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

std::vector<abi::LockUse> heldIn(const ImageMeasure &measure,
                                 const abi::LockStateRecord &state) {
  if (!state.header.subject[0])
    return {state.held,
            state.held + std::min<uint64_t>(state.heldCount, state.MaxHeld)};
  const std::string_view appended = measure.bytes.substr(sizeof state);
  std::vector<abi::LockUse> held(
      std::min(state.heldCount, appended.size() / sizeof(abi::LockUse)));
  std::copy_n(appended.data(), held.size() * sizeof(abi::LockUse),
              reinterpret_cast<char *>(held.data()));
  return held;
}

/// How long the wait that is under way has lasted; 0 if there is none.
uint64_t unfinishedNanos(const Image &image, const ImageMeasure &measure,
                         const abi::WaitRecord &wait, Horizon horizon) {
  if (!wait.startNanos || wait.startNanos > horizon.nanos ||
      image.threads[measure.thread].endNanos || image.process.has(abi::Paused))
    return 0;
  const uint64_t nanos = horizon.nanos - wait.startNanos;
  const bool isIo =
      wait.header.subject[0] == static_cast<uint64_t>(WaitKind::Io);
  return isIo && nanos < abi::ShortestBlockNanos ? 0 : nanos;
}

/// `waitingNanos` is how long the thread's present wait has lasted.
void addState(const Image &image, const ImageMeasure &measure,
              const abi::LockStateRecord &state, uint64_t waitingNanos,
              const ObjectNames &names, SourceTree &tree, Builder &builder) {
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
  for (const abi::LockUse &use : heldIn(measure, state))
    side::attach(builder, contextOf(use), side::Holding{describe(use)});
  if (state.awaited.kind != WaitKind::None && !thread.endNanos)
    side::attach(
        builder, contextOf(state.awaited),
        side::Awaiting{describe(state.awaited), toValue(waitingNanos)});
}

void addOrders(const Image &image, const ObjectNames &names, SourceTree &tree,
               Builder &builder) {
  using Striped = abi::StripedOrderRecord;
  std::set<uint64_t> inner;
  const auto add = [&](const ImageMeasure &measure, uint64_t held,
                       uint64_t wanted, uint64_t gate, uint64_t count) {
    side::attach(builder, tree.idOf(measure.position, measure.thread),
                 side::LockOrder{image.process.header.pid, names(held),
                                 names(wanted), names(gate)},
                 toValue(count));
  };
  forEach<abi::LockOrderRecord>(image, [&](const ImageMeasure &measure,
                                           const abi::LockOrderRecord &order) {
    const auto [held, wanted] = order.header.subject;
    inner.insert(wanted);
    if (order.count)
      add(measure, held, wanted, order.gate, order.count);
  });
  forEach<Striped>(image, [&](const ImageMeasure &, const Striped &order) {
    inner.insert(order.header.subject[1]);
  });
  // There may be millions of these. Only a lock that was itself asked for under
  // another can be in a conflict, so the rest are left out.
  forEach<Striped>(image, [&](const ImageMeasure &measure,
                              const Striped &order) {
    const auto [start, wanted] = order.header.subject;
    for (auto held = inner.lower_bound(start);
         held != inner.end() && *held - start < Striped::StretchBytes; ++held)
      if (const uint64_t grain = (*held - start) / Striped::GrainBytes;
          order.held[grain / 64] >> grain % 64 & 1)
        add(measure, *held, wanted, 0, order.count);
  });
}

} // namespace

void addWaits(const Image &image, Horizon horizon, SourceTree &tree,
              Symbolizer &symbolizer, Builder &builder) {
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
  std::vector<uint64_t> waitingNanos(image.threads.size());
  forEach<abi::WaitRecord>(image, [&](const ImageMeasure &measure,
                                      abi::WaitRecord wait) {
    const std::string kind = nameOf(wait.header.subject[0]);
    if (wait.startNanos && !horizon.isExact)
      builder.metadata().warnings.insert(
          "waits that had not ended count only up to the last sign of life of "
          "their process; under `bough record` they count until it is killed");
    if (const uint64_t nanos = unfinishedNanos(image, measure, wait, horizon)) {
      ++wait.count;
      wait.nanos += nanos;
      waitingNanos[measure.thread] = nanos;
      side::attach(
          builder, tree.anyContextOf(measure.thread),
          side::PastWait{kind, toValue(wait.startNanos), toValue(nanos)});
    }
    if (!wait.count)
      return;
    const ContextId context = tree.idOf(measure.position, measure.thread);
    const side::Awaited subject{kind, names(wait.header.subject[1])};
    addAtCall(image, measure, context, count, toValue(wait.count), builder);
    addAtCall(image, measure, context, time, toValue(wait.nanos), builder);
    side::attach(builder, context, side::WaitCount{subject},
                 toValue(wait.count));
    side::attach(builder, context, side::WaitTime{subject},
                 toValue(wait.nanos));
  });
  addOrders(image, names, tree, builder);
  forEach<abi::LockStateRecord>(image, [&](const ImageMeasure &measure,
                                           const abi::LockStateRecord &state) {
    addState(image, measure, state, waitingNanos[measure.thread], names, tree,
             builder);
  });
}

} // namespace bough::recording
