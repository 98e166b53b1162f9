#include "recording/SourceTree.h"

#include "abi/Launchers.h"
#include "model/Placeholders.h"
#include "recording/Creators.h"
#include "recording/Measures.h"
#include "recording/Tags.h"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace bough::recording {

Value toValue(__int128 number) {
  if (number > INT64_MAX)
    throw Error(
        "the recording is corrupt: a count or a time is impossibly large");
  return static_cast<Value>(std::max<__int128>(number, 0));
}

SourceTree::SourceTree(const Image &image, Builder &builder)
    : image(image), builder(builder), calls(builder.metric(metrics::Calls)),
      iterations(builder.metric(metrics::Iterations)),
      frameIds(image.frames.size()), threadIds(image.threads.size()),
      spawns(matchSpawns(image)) {
  startAfresh();
  if (!image.recursions.empty())
    mergeRecursions();
  callers.reserve(image.blocks.size());
  for (const ImageBlock &block : image.blocks) {
    callers.push_back(&findCaller(block));
    addCounts(block, *callers.back());
  }
  lines.finish(image, *this, builder);
}

void SourceTree::startAfresh() {
  contexts.clear();
  steps.clear();
  callers.clear();
  for (uint32_t thread = 0; thread < image.threads.size(); ++thread) {
    Context &root =
        contexts.emplace_back(Context{{nullptr, None}, None, thread, Root});
    contexts.push_back({{&root, CollapsedFrame}, None, thread});
  }
}

Context *SourceTree::step(const Context &from, uint32_t frame) const {
  const auto found = steps.find({&from, frame});
  return found == steps.end() ? nullptr : found->second;
}

Context &SourceTree::enter(Context &from, uint32_t frame) {
  if (Context *known = step(from, frame))
    return *known;
  if (isTagFrame(frame))
    return *(steps[{&from, frame}] = &contexts.emplace_back(
                 Context{{&from, frame}, None, from.thread}));
  const bool isFunction =
      image.frames[frame].info.kind == abi::FrameKind::Function;
  if (isFunction && !mergedRecursions.empty())
    if (Context *parent = mergedParent(from, frame);
        parent && parent != &from) {
      Context &merged = enter(*parent, frame);
      return *(steps[{&from, frame}] = &merged);
    }
  Context *&known = steps[{&from, frame}];
  const auto [foldsTo, distinctFunctions] = abi::fold(&from, frame, isFunction);
  if (foldsTo)
    return *(known = foldsTo);
  known = &contexts.emplace_back(Context{{&from, frame, distinctFunctions},
                                         isFunction ? frame : from.function,
                                         from.thread});
  if (!isFunction)
    known->nextScope = std::exchange(from.firstScope, known);
  return *known;
}

Context &SourceTree::at(Position position, uint32_t thread) {
  if (position.block == None)
    return rootOf(thread);
  const auto &nodes =
      image.functions[image.blocks[position.block].function].nodes;
  std::vector<uint32_t> path;
  for (uint32_t node = position.node; node != 0; node = nodes[node].parent)
    path.push_back(nodes[node].frame);
  Context *context = callers[position.block];
  for (const uint32_t frame : std::views::reverse(path))
    context = &enter(*context, frame);
  return *context;
}

Context &SourceTree::findCaller(const ImageBlock &block) {
  Context &caller = at(block.caller, block.thread);
  if (!block.collapsed)
    return block.caller.block == None && tagOf(block)
               ? enter(caller, TagFrames + tagOf(block))
               : caller;
  Context &collapsed = collapsedRootOf(block.thread);
  return caller.function == None ? collapsed
                                 : enter(collapsed, caller.function);
}

Value SourceTree::NodeState::operator[](abi::Count count) const {
  return toValue(counts[static_cast<size_t>(count)]);
}

std::vector<SourceTree::NodeState>
SourceTree::enterReached(const ImageBlock &block, Context &caller) {
  const ImageFunction &function = image.functions[block.function];
  std::vector<NodeState> states(function.nodes.size());
  for (const abi::Term &term : function.terms)
    states[term.node].counts[static_cast<size_t>(term.count)] +=
        __int128{term.weight} * image.counter(block, term.counter);

  // Samples may fall in a function that was entered before a fork or in a
  // pause.
  states[function.ownNode].reached = true;
  for (size_t node = states.size() - 1; node > 0; --node) {
    states[node].reached |= std::ranges::max(states[node].counts) > 0;
    states[function.nodes[node].parent].reached |= states[node].reached;
  }

  states[0].context = &caller;
  for (size_t node = 1; node < states.size(); ++node)
    if (const auto [parent, frame] = function.nodes[node];
        states[node].reached &&
        image.frames[frame].info.kind != abi::FrameKind::Line)
      states[node].context = &enter(*states[parent].context, frame);
  return states;
}

void SourceTree::addCounts(const ImageBlock &block, Context &caller) {
  using abi::Count;
  const ImageFunction &function = image.functions[block.function];
  const std::vector<NodeState> states = enterReached(block, caller);
  for (size_t node = 1; node < states.size(); ++node) {
    const NodeState &state = states[node];
    if (!state.reached)
      continue;
    Context &from = *states[function.nodes[node].parent].context;
    const uint32_t frame = function.nodes[node].frame;
    if (!state.context) {
      lines.add(from, frame, state[Count::Line]);
      continue;
    }
    Context &context = *state.context;
    if (const Value count = state[Count::Calls]) {
      builder.add(idOf(context), calls, count);
      if (context.parent != &from)
        builder.addCrossCall(idOf(from), context.id, calls, count);
    }
    if (const Value count = state[Count::Iterations])
      builder.add(idOf(context), iterations, count);
  }

  if (function.mode != abi::Mode::Lines)
    return;
  for (size_t kind = 0; kind < std::size(operations); ++kind) {
    const auto operation =
        static_cast<Count>(static_cast<size_t>(Count::Integer) + kind);
    for (const NodeState &state : states) {
      if (!state.context || !state[operation])
        continue;
      if (!operations[kind])
        operations[kind] = builder.metric(
            {std::string("ops-") + OperationClasses[kind], "count"});
      builder.add(idOf(*state.context), operations[kind], state[operation]);
    }
  }
}

ContextId SourceTree::childOf(Context &parent, FrameId frame) {
  return builder.child(idOf(parent), frame, threadId(parent.thread));
}

ContextId SourceTree::idOf(Context &context) {
  std::vector<Context *> missing;
  for (Context *next = &context; !next->id; next = next->parent)
    missing.push_back(next);
  for (Context *next : std::views::reverse(missing))
    next->id =
        builder.child(next->parent->id, frameId(next->frame, next->function),
                      threadId(next->thread));
  return context.id;
}

ContextId SourceTree::idOf(Position position, uint32_t thread) {
  Context &context = at(position, thread);
  return context.parent
             ? idOf(context)
             : childOf(context,
                       builder.placeholder(placeholders::Unattributed));
}

ContextId SourceTree::anyContextOf(uint32_t thread) {
  for (uint32_t block = 0; block < image.blocks.size(); ++block)
    if (image.blocks[block].thread == thread)
      return idOf(
          {block, image.functions[image.blocks[block].function].ownNode},
          thread);
  return idOf({}, thread);
}

FrameId SourceTree::frameId(uint32_t index, uint32_t function) {
  if (index == CollapsedFrame)
    return builder.placeholder(placeholders::Collapsed);
  if (index == RecursionFrame)
    return builder.placeholder(placeholders::Recursion);
  if (isTagFrame(index))
    return builder.placeholder(
        tagFrameName(nameOfTag(image, index - TagFrames)));
  if (frameIds[index])
    return frameIds[index];
  const ImageFrame &source = image.frames[index];
  Frame frame{
      .name = std::string(source.name),
      .file = std::string(source.file),
      .line = source.info.line,
      .module = source.module == None ? "" : image.modules[source.module].path,
      .system = (source.info.flags & abi::SystemFrame) != 0};
  if (source.info.kind == abi::FrameKind::Function) {
    frame.local = source.info.flags & abi::LocalFrame;
  } else {
    frame.owner = frameId(function, function);
    frame.kind = source.info.kind == abi::FrameKind::Loop ? FrameKind::Loop
                                                          : FrameKind::Region;
    if (frame.kind == FrameKind::Loop)
      frame.nest = std::exchange(frame.name, "");
  }
  return frameIds[index] = builder.frame(frame);
}

ThreadId SourceTree::threadId(uint32_t thread) {
  if (!threadIds[thread]) {
    const abi::ThreadRecord &record = image.threads[thread];
    const bool endedWithProcess = !record.endNanos &&
                                  image.process.has(abi::Ended) &&
                                  !image.process.has(abi::Snapshot);
    Properties properties;
    if (const ImageMeasure *spawn = spawns[thread])
      properties["creator"] = std::to_string(image.threads[spawn->thread].tid);
    if (auto rank = image.process.property(abi::RankProperty); !rank.empty())
      properties[abi::RankProperty] = rank;
    threadIds[thread] = builder.thread(
        {.startNanos = toValue(record.startNanos),
         .pid = image.process.header.pid,
         .tid = record.tid,
         .name =
             std::string(record.name, strnlen(record.name, sizeof record.name)),
         .endNanos = toValue(endedWithProcess ? image.process.header.latestNanos
                                              : record.endNanos),
         .cpuNanos = toValue(record.cpuNanos),
         .summedThreads = record.threads > 1 ? record.threads : 0,
         .properties = properties});
  }
  return threadIds[thread];
}

} // namespace bough::recording
