#include "recording/SourceTree.h"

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
      frameIds(image.frames.size()), threadIds(image.threads.size()) {
  for (uint32_t thread = 0; thread < image.threads.size(); ++thread) {
    Context &root =
        contexts.emplace_back(Context{{nullptr, None}, None, thread, Root});
    contexts.push_back({{&root, CollapsedFrame}, None, thread});
  }
  callers.reserve(image.blocks.size());
  for (const ImageBlock &block : image.blocks) {
    callers.push_back(&findCaller(block));
    addCounts(block, *callers.back());
  }
}

Context *SourceTree::step(const Context &from, uint32_t frame) const {
  const auto found = steps.find({&from, frame});
  return found == steps.end() ? nullptr : found->second;
}

Context &SourceTree::enter(Context &from, uint32_t frame) {
  Context *&known = steps[{&from, frame}];
  if (known)
    return *known;
  const bool isFunction =
      image.frames[frame].info.kind == abi::FrameKind::Function;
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
    return caller;
  Context &collapsed = collapsedRootOf(block.thread);
  return caller.function == None ? collapsed
                                 : enter(collapsed, caller.function);
}

void SourceTree::addCounts(const ImageBlock &block, Context &caller) {
  struct NodeState {
    __int128 calls = 0, iterations = 0;
    bool reached = false;
    Context *context = nullptr;
  };
  const ImageFunction &function = image.functions[block.function];
  std::vector<NodeState> states(function.nodes.size());
  for (const abi::Term &term : function.terms) {
    NodeState &state = states[term.node];
    (term.count == abi::Count::Calls ? state.calls : state.iterations) +=
        __int128{term.weight} * image.counter(block, term.counter);
  }

  // Samples may fall in a function that was entered before a fork or in a
  // pause.
  states[function.ownNode].reached = true;
  for (size_t node = states.size() - 1; node > 0; --node) {
    NodeState &state = states[node];
    state.reached |= state.calls > 0 || state.iterations > 0;
    states[function.nodes[node].parent].reached |= state.reached;
  }

  states[0].context = &caller;
  for (size_t node = 1; node < states.size(); ++node) {
    NodeState &state = states[node];
    if (!state.reached)
      continue;
    Context &from = *states[function.nodes[node].parent].context;
    Context &context =
        *(state.context = &enter(from, function.nodes[node].frame));
    if (const Value count = toValue(state.calls)) {
      builder.add(idOf(context), calls, count);
      if (context.parent != &from)
        builder.addCrossCall(idOf(from), context.id, calls, count);
    }
    if (const Value count = toValue(state.iterations))
      builder.add(idOf(context), iterations, count);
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

FrameId SourceTree::frameId(uint32_t index, uint32_t function) {
  if (index == CollapsedFrame)
    return builder.placeholder("[collapsed]");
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
    threadIds[thread] = builder.thread(
        {.startNanos = toValue(record.startNanos),
         .pid = image.process.header.pid,
         .tid = record.tid,
         .name =
             std::string(record.name, strnlen(record.name, sizeof record.name)),
         .endNanos = toValue(record.endNanos),
         .cpuNanos = toValue(record.cpuNanos),
         .summedThreads = record.threads > 1 ? record.threads : 0});
  }
  return threadIds[thread];
}

} // namespace bough::recording
