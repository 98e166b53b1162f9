// A sample holds the context ID and the program counter. The ID lags: it names
// the last call that was begun, while the thread may be in that callee, back in
// the caller, or in a library. The address tells which, and which inlined
// frames and loops lie below the machine function. A sample in a library also
// holds its callers, and the first instrumented one stands in for the address.

#include "recording/Samples.h"

#include "model/Placeholders.h"
#include "recording/LibraryStacks.h"
#include "recording/Measures.h"
#include "support/RunProperties.h"
#include "support/Text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unordered_map>

namespace bough::recording {
namespace {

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
              Libraries &libraries, Builder &builder)
      : image(image), tree(tree), symbolizer(symbolizer), libraries(libraries),
        stacks(image, symbolizer, libraries, builder), builder(builder) {
    for (uint32_t frame = 0; frame < image.frames.size(); ++frame)
      if (image.frames[frame].info.kind == abi::FrameKind::Function)
        functionsByName[image.frames[frame].name].push_back(frame);
  }

  struct Place {
    ContextId context;
    Location location;
    bool inLibrary = false;
    /// The module at which the stack breaks off, short of instrumented code.
    uint32_t breaksOffIn = None;
    /// Those of the innermost instruction that Bough has compiled.
    std::vector<SourcePoint> points;
  };

  Place place(const ImageSample &sample) {
    const std::vector<Instruction> stack = stackOf(sample);
    // What lies below the innermost function that Bough has compiled.
    auto below = stack.end();
    while (below != stack.begin() && !isOwn(below[-1]))
      --below;
    const bool hasCaller = below != stack.begin();
    Context &pending = tree.at(sample.position, sample.thread);
    Context &caller =
        hasCaller ? contextAt(below[-1], sample, pending) : pending;
    Place place{.location = locationOf(stack.back(), below == stack.end())};
    if (hasCaller)
      place.points = symbolizer.open(image.modules[below[-1].module])
                         .sourceAt(below[-1].address);
    if (stacks.isProfiler(stack.back())) {
      place.context = tree.childOf(caller, builder.placeholder("[profiler]"));
      return place;
    }

    std::span<const Instruction> library(below, stack.end());
    FrameId entry;
    if (library.empty()) {
      // If no instrumented call is under way, even code that Bough compiled has
      // no context, and is shown by its symbol.
      if (!caller.parent)
        library = std::span(stack).last(1);
    } else if (hasCaller) {
      entry = stacks.calleeOf(below[-1]);
      // The compiler may keep the address of a named callee in a register.
      if (!entry && &caller == &pending)
        entry = libraries.calleeAt(sample.position);
    } else if (sample.flags & abi::CallersMissing) {
      entry = libraries.calleeAt(sample.position);
      place.breaksOffIn = library.front().module;
    } else {
      library = stacks.withoutStart(library);
    }
    // If the named callee is instrumented, it has reached the library by a tail
    // call and is not the library's entry.
    if (entry && functionsByName.contains(builder.frames()[entry].name))
      entry = {};

    std::vector<FrameId> frames = stacks.framesOf(entry, library);
    place.inLibrary = !frames.empty();
    if (sample.flags & abi::InKernel) {
      frames.push_back(builder.placeholder(placeholders::Kernel));
      place.location.symbol = place.location.module = placeholders::Kernel;
      place.location.address = 0;
    }
    place.context = frames.empty() ? tree.idOf(caller) : ContextId();
    for (const FrameId frame : frames)
      place.context = place.context ? builder.child(place.context, frame)
                                    : tree.childOf(caller, frame);
    return place;
  }

private:
  /// Outermost first.
  std::vector<Instruction> stackOf(const ImageSample &sample) const {
    std::vector<Instruction> stack{{sample.module, sample.address}};
    for (uint32_t call = sample.caller; call != None;
         call = image.stackCalls[call].caller)
      stack.push_back(
          {image.stackCalls[call].module, image.stackCalls[call].address});
    std::ranges::reverse(stack);
    return stack;
  }

  /// Whether Bough has compiled the instruction, rather than it being a
  /// library's, which may have been linked in and have line tables too.
  bool isOwn(Instruction instruction) {
    if (instruction.module == None ||
        !image.modules[instruction.module].instrumented ||
        stacks.isProfiler(instruction))
      return false;
    const Binary &binary = symbolizer.open(image.modules[instruction.module]);
    if (!binary.hasLineTables()) {
      const std::string symbol = binary.symbolAt(instruction.address);
      return symbol.empty() ? binary.targetOfStub(instruction.address).empty()
                            : functionsByName.contains(symbol);
    }
    const std::vector<SourcePoint> points =
        binary.sourceAt(instruction.address);
    return !points.empty() &&
           (functionsByName.contains(points.front().function) ||
            unitsOf(instruction.module).contains(points.front().unit));
  }

  /// Those of a module's compilation units that hold instrumented functions.
  const std::set<uint64_t> &unitsOf(uint32_t module) {
    const auto [entry, isNew] = unitsByModule.try_emplace(module);
    if (!isNew)
      return entry->second;
    const Binary &binary = symbolizer.open(image.modules[module]);
    for (const ImageFunction &function : image.functions)
      if (function.module == module)
        for (const SourcePoint &point : binary.sourceAt(function.address))
          entry->second.insert(point.unit);
    return entry->second;
  }

  Location locationOf(Instruction instruction, bool withLine) {
    if (instruction.module == None)
      return {};
    const ImageModule &module = image.modules[instruction.module];
    const Binary &binary = symbolizer.open(module);
    Location location{.symbol = binary.symbolAt(instruction.address),
                      .module = module.path,
                      .address = instruction.address};
    if (!withLine) {
      if (const std::string target = binary.targetOfStub(instruction.address);
          location.symbol.empty() && !target.empty())
        location.symbol = target + "@plt";
    } else if (const auto points = binary.sourceAt(instruction.address);
               !points.empty()) {
      location.file = points.back().file;
      location.line = points.back().line;
    }
    return location;
  }

  /// The context of an instruction for which `isOwn` holds.
  Context &contextAt(Instruction instruction, const ImageSample &sample,
                     Context &pending) {
    const ImageModule &module = image.modules[instruction.module];
    const Binary &binary = symbolizer.open(module);
    if (binary.hasLineTables()) {
      const auto points = binary.sourceAt(instruction.address);
      return descend(start(sample, pending, points.front().function), points);
    }
    builder.metadata().warnings.insert(fmt::format(
        "{} {}, so time is placed only roughly, and not in inlined functions "
        "or loops; counts are exact",
        module.path,
        binary.problem().empty() ? "has no line tables" : binary.problem()));
    // A call to a library has usually set the context ID.
    if (sample.address != instruction.address && pending.parent)
      return pending;
    return nearestByAddress(instruction, sample, pending);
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

  /// Follows the inlined functions and loops of `points` down from `from`. It
  /// skips the functions that have no frame, and those that never ran in this
  /// context although the optimizer has hoisted some of their code.
  Context &descend(Context &from,
                   const std::vector<SourcePoint> &points) const {
    Context *context = &from, *function = nullptr;
    for (const SourcePoint &point : points) {
      const auto enter = [&](Context &caller) {
        return stepByName(caller, point.function);
      };
      Context *next = enter(*context);
      // The debug information of the call may have lost the loop that it is in,
      // so try all loops.
      if (!next && function)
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

  /// Without the binary, all that is known is one address in each machine
  /// function. This picks the candidate whose address is nearest.
  Context &nearestByAddress(Instruction instruction, const ImageSample &sample,
                            Context &pending) {
    if (blocksByCaller.empty())
      for (uint32_t block = 0; block < image.blocks.size(); ++block)
        blocksByCaller[&tree.callerOf(block)].push_back(block);
    Context *nearest = &pending;
    uint64_t least = UINT64_MAX;
    const auto consider = [&](uint32_t block) {
      const ImageFunction &function = functionOf(block);
      const uint64_t distance =
          std::max(function.address, instruction.address) -
          std::min(function.address, instruction.address);
      if (function.module == instruction.module && distance < least) {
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
  Libraries &libraries;
  LibraryStacks stacks;
  Builder &builder;
  std::unordered_map<std::string_view, std::vector<uint32_t>> functionsByName;
  std::unordered_map<const Context *, std::vector<uint32_t>> blocksByCaller;
  std::map<uint32_t, std::set<uint64_t>> unitsByModule;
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
      const auto [module, address] = record.header.subject;
      const Attribution::Place place =
          module
              ? attribution.place({measure.thread, image.moduleAt(module),
                                   measure.position, 1, address})
              : Attribution::Place{tree.idOf(measure.position, measure.thread)};
      const ContextId context = place.context;
      const Location &location = place.location;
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

__int128 nanosInKnownThreads(const Image &image) {
  __int128 nanos = 0;
  for (const abi::ThreadRecord &thread : image.threads)
    nanos += thread.cpuNanos;
  return nanos;
}

/// Whether `nanos` are so much of the process's CPU time as to be worth a
/// warning.
bool matters(double nanos, const Image &image) {
  constexpr double LeastNanos = 100e6, LeastShare = 0.1;
  const double totalNanos =
      std::max<double>(image.process.header.cpuNanos,
                       static_cast<double>(nanosInKnownThreads(image)));
  return nanos > std::max(LeastNanos, LeastShare * totalNanos);
}

/// Charges the CPU time that no sample covers to each thread's
/// `[unattributed]`. The first thread also gets that of the threads which have
/// no record.
void addUnsampledTime(const Image &image, SourceTree &tree, Builder &builder) {
  std::vector<__int128> sampled(image.threads.size());
  for (const ImageSample &sample : image.samples)
    sampled[sample.thread] += sample.cpuNanos;
  __int128 inOtherThreads =
      image.process.header.cpuNanos - nanosInKnownThreads(image);

  double unattributed = 0;
  for (uint32_t thread = 0; thread < image.threads.size(); ++thread) {
    const abi::ThreadRecord &record = image.threads[thread];
    // A forked child has empty records for the threads that stayed in its
    // parent.
    if (!record.threads)
      continue;
    const Value rest = toValue(record.cpuNanos - sampled[thread] +
                               toValue(std::exchange(inOtherThreads, 0)));
    if (rest)
      builder.add(tree.idOf(Position(), thread), builder.metric(metrics::Cpu),
                  rest);
    unattributed += static_cast<double>(rest);
  }
  if (matters(unattributed, image))
    builder.metadata().warnings.insert(
        "much of the CPU time has no samples and is [unattributed]: a thread "
        "blocked or took over signal 32, never ran instrumented code, or ran "
        "only between the kernel's ticks");
}

} // namespace

void describeSampling(const Process &process, Properties &properties,
                      std::set<std::string> &warnings) {
  const std::string rate = process.property(abi::RateProperty),
                    tickRate = process.property(abi::TickRateProperty);
  if (rate.empty())
    return;
  const bool wasAsked = !process.property(abi::AskedRateProperty).empty();
  if (!process.has(abi::TicksOnly)) {
    properties.try_emplace(
        run_property::Sampling,
        wasAsked || rate == tickRate
            ? rate + " Hz"
            : fmt::format("{} Hz in each thread's first {} ms, then {} Hz",
                          rate, abi::FastMillis, tickRate));
  } else {
    properties[run_property::Sampling] =
        tickRate + " Hz, the kernel's tick, as perf_event_open was not allowed";
    if (wasAsked)
      warnings.insert(fmt::format(
          "time was sampled at {} Hz rather than {}: perf_event_open was "
          "refused (see kernel.perf_event_paranoid, ulimit -l and ulimit -i)",
          tickRate, rate));
  }
  if (process.has(abi::StacksCut))
    warnings.insert("libraries had too many different stacks, so later samples "
                    "there have only their innermost function");
}

void addTime(const Image &image, SourceTree &tree, Symbolizer &symbolizer,
             Libraries &libraries, CallSites &sites, Builder &builder,
             Unseen &unseen) {
  unseen.addTotal(image);
  const MetricId cpu = builder.metric(metrics::Cpu),
                 samples = builder.metric(metrics::Samples);

  Attribution attribution(image, tree, symbolizer, libraries, builder);
  std::map<uint32_t, double> brokenOff;
  for (const ImageSample &sample : image.samples) {
    const auto [context, location, inLibrary, breaksOffIn, points] =
        attribution.place(sample);
    for (const auto &[metric, value] :
         {std::pair(cpu, toValue(sample.cpuNanos)), {samples, sample.count}}) {
      builder.add(context, metric, value);
      if (context != Root && !location.module.empty())
        builder.locate(context, location, metric, value);
    }
    sites.addSample(sample, points, inLibrary);
    if (inLibrary)
      unseen.add(image, sample, symbolizer);
    if (breaksOffIn != None)
      brokenOff[breaksOffIn] += static_cast<double>(sample.cpuNanos);
  }
  // Release 0.1, which recorded no rate, did not unwind stacks at all.
  if (!image.process.property(abi::RateProperty).empty())
    for (const auto &[module, nanos] : brokenOff)
      if (matters(nanos, image))
        builder.metadata().warnings.insert(fmt::format(
            "stacks in {} are too deep or have no unwind tables, so their time "
            "is placed only roughly, under the last instrumented call",
            image.modules[module].path));

  addEvents(image, attribution, tree, builder);

  // If the run had pauses, the time without samples is mostly that of the
  // pauses, which the user wanted left out.
  if (!image.process.has(abi::EverPaused))
    addUnsampledTime(image, tree, builder);
}

} // namespace bough::recording
