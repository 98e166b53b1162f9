// A sample holds the context ID and the program counter. The ID lags: it names
// the last call that was begun, while the thread may be in that callee, back in
// the caller, or in a library. The address tells which, and which inlined
// frames and loops lie below the machine function.

#include "recording/Samples.h"

#include "recording/Measures.h"

#include <filesystem>
#include <fmt/format.h>
#include <unordered_map>

namespace bough::recording {
namespace {

std::string baseName(const std::string &path) {
  return std::filesystem::path(path).filename();
}

/// Tries `context`, then each loop and region in it, until `test` gives a
/// context.
template <typename Test>
Context *searchScopes(Context &context, Test test) {
  for (std::vector<Context *> pending{&context}; !pending.empty();) {
    Context &next = *pending.back();
    pending.pop_back();
    if (Context *found = test(next))
      return found;
    for (Context *scope = next.firstScope; scope; scope = scope->nextScope)
      pending.push_back(scope);
  }
  return nullptr;
}

class Attribution {
public:
  Attribution(const Image &image, SourceTree &tree, Symbolizer &symbolizer,
              Builder &builder)
      : image(image), tree(tree), symbolizer(symbolizer), builder(builder) {
    for (uint32_t frame = 0; frame < image.frames.size(); ++frame)
      if (image.frames[frame].info.kind == abi::FrameKind::Function)
        functionsByName[image.frames[frame].name].push_back(frame);
  }

  ContextId place(const ImageSample &sample, Location &location) {
    Context &pending = tree.at(sample.position, sample.thread);
    if (sample.module == None)
      return tree.childOf(pending, builder.placeholder("[generated code]"));

    const ImageModule &module = image.modules[sample.module];
    const Binary &binary = symbolizer.open(module);
    location = {.symbol = binary.symbolAt(sample.address),
                .module = module.path,
                .address = sample.address};
    if (baseName(module.path) == "libbough_rt.so" ||
        location.symbol.starts_with("__bough_") ||
        location.symbol.starts_with("_ZN5bough2rt"))
      return tree.childOf(pending, builder.placeholder("[profiler]"));
    if (!module.instrumented)
      return inLibrary(pending, module);

    if (!binary.hasLineTables()) {
      builder.metadata().warnings.insert(fmt::format(
          "{} {}, so time is placed only roughly, and not in inlined functions "
          "or "
          "loops; counts are exact",
          module.path,
          binary.problem().empty() ? "has no line tables" : binary.problem()));
      return tree.idOf(nearestByAddress(sample, pending));
    }
    const std::vector<SourcePoint> points = binary.sourceAt(sample.address);
    // A library that was linked in has symbols; a stub that jumps to one has
    // none.
    if (points.empty())
      return location.symbol.empty() ? idOrLibrary(pending, module)
                                     : inLibrary(pending, module);
    location.file = points.back().file;
    location.line = points.back().line;
    return idOrLibrary(
        descend(start(sample, pending, points.front().function), points),
        module);
  }

private:
  ContextId inLibrary(Context &caller, const ImageModule &module) {
    return tree.childOf(
        caller, builder.frame({.kind = FrameKind::Library,
                               .name = "[" + baseName(module.path) + "]",
                               .module = module.path}));
  }

  ContextId idOrLibrary(Context &context, const ImageModule &module) {
    return context.parent ? tree.idOf(context) : inLibrary(context, module);
  }

  Context *stepByName(const Context &from, std::string_view name) const {
    if (const auto found = functionsByName.find(name);
        found != functionsByName.end())
      for (const uint32_t frame : found->second)
        if (Context *context = tree.step(from, frame))
          return context;
    return nullptr;
  }

  bool isFunction(const Context &context, std::string_view name) const {
    return context.frame < image.frames.size() &&
           context.frame == context.function &&
           image.frames[context.frame].name == name;
  }

  const ImageFunction &functionOf(uint32_t block) const {
    return image.functions[image.blocks[block].function];
  }

  /// The context that the machine function `name` was called from.
  Context &start(const ImageSample &sample, Context &pending,
                 std::string_view name) {
    const uint32_t owner = sample.position.block;
    if (owner == None)
      return pending;
    const uint32_t ownNode = functionOf(owner).ownNode;
    if (ownNode && isFunction(tree.at({owner, ownNode}, sample.thread), name))
      return tree.callerOf(owner);
    if (stepByName(pending, name))
      return pending;
    // It is further up after a jump, a throw, or inlining at link time.
    for (Context *above = &pending; above; above = above->parent)
      if (isFunction(*above, name))
        return *above->parent;
    if (Context *callee = collapsedCaller(pending, sample.thread, name))
      return *callee;
    return ownNode ? pending : tree.callerOf(owner);
  }

  /// Past the memory limit, the callee hangs under `[collapsed]` and its
  /// caller.
  Context *collapsedCaller(const Context &pending, uint32_t thread,
                           std::string_view name) {
    Context *caller = &tree.collapsedRootOf(thread);
    if (pending.function != None)
      caller = tree.step(*caller, pending.function);
    return caller && stepByName(*caller, name) ? caller : nullptr;
  }

  /// Skips the functions that are no frames, and those that never ran here: the
  /// optimizer may have hoisted some of their code.
  Context &descend(Context &from,
                   const std::vector<SourcePoint> &points) const {
    Context *context = &from, *function = nullptr;
    for (const SourcePoint &point : points) {
      const auto enter = [&](Context &caller) {
        return stepByName(caller, point.function);
      };
      Context *next = enter(*context);
      if (!next && function) // Its call has lost its loop.
        next = searchScopes(*function, enter);
      if (!next)
        continue;
      function = next;
      context = searchScopes(*function, [&](Context &scope) {
        return image.frames[scope.frame].info.scope == point.scope ? &scope
                                                                   : nullptr;
      });
      if (!context)
        context = function;
    }
    return *context;
  }

  /// Without the binary, one address in each machine function is all there is.
  Context &nearestByAddress(const ImageSample &sample, Context &pending) {
    if (blocksByCaller.empty())
      for (uint32_t block = 0; block < image.blocks.size(); ++block)
        blocksByCaller[&tree.callerOf(block)].push_back(block);
    Context *nearest = &pending;
    uint64_t least = UINT64_MAX;
    const auto consider = [&](uint32_t block) {
      const ImageFunction &function = functionOf(block);
      const uint64_t distance = std::max(function.address, sample.address) -
                                std::min(function.address, sample.address);
      if (function.module == sample.module && distance < least) {
        least = distance;
        nearest = &tree.at({block, function.ownNode}, sample.thread);
      }
    };
    if (sample.position.block != None)
      consider(sample.position.block);
    for (const uint32_t block : blocksByCaller[&pending])
      consider(block);
    return *nearest;
  }

  const Image &image;
  SourceTree &tree;
  Symbolizer &symbolizer;
  Builder &builder;
  std::unordered_map<std::string_view, std::vector<uint32_t>> functionsByName;
  std::unordered_map<const Context *, std::vector<uint32_t>> blocksByCaller;
};

void addEvents(const Image &image, Attribution &attribution, SourceTree &tree,
               Builder &builder) {
  uint64_t counted = 0;
  forEach<abi::EventsRecord>(image, [&](const ImageMeasure &measure,
                                        const abi::EventsRecord &record) {
    counted |= record.counted;
    for (unsigned event = 0; event < abi::EventCount; ++event) {
      if (!(record.counted >> event & 1))
        continue;
      const MetricId metric =
          builder.metric({abi::EventNames[event], "events"});
      if (!record.counts[event])
        continue;
      Location location;
      const auto [module, address] = record.header.subject;
      const ContextId context =
          module ? attribution.place({measure.thread, image.moduleAt(module),
                                      measure.position, 1, address},
                                     location)
                 : tree.idOf(measure.position, measure.thread);
      builder.add(context, metric, toValue(record.counts[event]));
      if (!location.module.empty())
        builder.locate(context, location, metric,
                       toValue(record.counts[event]));
    }
  });
  std::vector<std::string_view> missing;
  for (unsigned event = 0; event < abi::EventCount; ++event)
    if (!(counted >> event & 1))
      missing.emplace_back(abi::EventNames[event]);
  if (image.process.has(abi::WithCounters) && !missing.empty() &&
      !image.blocks.empty())
    builder.metadata().warnings.insert(
        fmt::format("not counted, as the machine lacks them or "
                    "kernel.perf_event_paranoid forbids them: {}",
                    fmt::join(missing, ", ")));
}

} // namespace

void addTime(const Image &image, SourceTree &tree, Symbolizer &symbolizer,
             Builder &builder, Unseen &unseen) {
  unseen.addTotal(image);
  const MetricId cpu = builder.metric(metrics::Cpu),
                 samples = builder.metric(metrics::Samples);
  std::vector<__int128> uncovered;
  __int128 inOtherThreads = image.process.header.cpuNanos;
  for (const abi::ThreadRecord &thread : image.threads) {
    uncovered.push_back(thread.cpuNanos);
    inOtherThreads -= thread.cpuNanos;
  }

  Attribution attribution(image, tree, symbolizer, builder);
  for (const ImageSample &sample : image.samples) {
    Location location;
    const ContextId context = attribution.place(sample, location);
    for (const auto &[metric, value] :
         {std::pair(cpu, toValue(sample.cpuNanos)), {samples, sample.count}}) {
      builder.add(context, metric, value);
      if (context != Root && !location.module.empty())
        builder.locate(context, location, metric, value);
    }
    if (sample.module == None ||
        (context != Root &&
         builder.frames()[builder.frameId(context)].kind == FrameKind::Library))
      unseen.add(image, sample, symbolizer);
    uncovered[sample.thread] -= sample.cpuNanos;
  }

  addEvents(image, attribution, tree, builder);

  // What is left of a run with pauses is mostly what they were to leave out.
  if (image.process.has(abi::EverPaused))
    return;
  for (uint32_t thread = 0; thread < image.threads.size(); ++thread) {
    if (!image.threads[thread].threads) // It stayed behind in the parent.
      continue;
    const Value rest =
        toValue(uncovered[thread] + toValue(std::exchange(inOtherThreads, 0)));
    if (rest)
      builder.add(tree.childOf(tree.rootOf(thread),
                               builder.placeholder("[unattributed]")),
                  cpu, rest);
  }
}

} // namespace bough::recording
