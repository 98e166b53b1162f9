#include "bough/Stream.h"

#include "model/Checked.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough {

ContextId placeExactly(Builder &builder, ContextId current, FrameId frame,
                       ThreadId thread) {
  return builder.child(current, frame, thread);
}

ContextId placeFoldingRecursion(Builder &builder, ContextId current,
                                FrameId frame, ThreadId thread) {
  if (builder.frames()[frame].isScope())
    return builder.child(current, frame, thread);

  std::vector<FrameId> between;
  ContextId nearest = current;
  for (; nearest != Root && builder.frameId(nearest) != frame;
       nearest = builder.parent(nearest))
    if (!builder.frames()[builder.frameId(nearest)].isScope())
      between.push_back(builder.frameId(nearest));
  for (ContextId above = nearest; above != Root; above = builder.parent(above))
    std::erase(between, builder.frameId(above));
  return nearest != Root && between.empty()
             ? nearest
             : builder.child(current, frame, thread);
}

Stream::Stream(Builder &builder, Options options)
    : Target(&builder), Settings(std::move(options)) {}

void Stream::advanceTo(Value time) {
  if (Settings.clock && depth() > 0) {
    Value elapsed = 0;
    if (time < Now)
      throw Error(fmt::format("time runs backwards, from {} to {}", Now, time));
    if (__builtin_sub_overflow(time, Now, &elapsed))
      throwOverflow("time");
    Target->add(current(), Settings.clock, elapsed);
  }
  Now = time;
}

ContextId Stream::enter(FrameId frame, Value time) {
  if (depth() == limits::Depth)
    throwTooDeep();
  advanceTo(time);
  if (!Calls)
    Calls = Target->metric(metrics::Calls);
  ContextId entered =
      Settings.place(*Target, current(), frame, Settings.thread);
  // Count the call only if the placement has kept the frame.
  if (entered != Root && Target->frameId(entered) == frame) {
    Target->add(entered, Calls, 1);
    Target->addCrossCall(current(), entered, Calls, 1);
  }
  return Stack.emplace_back(entered);
}

void Stream::exit(Value time) {
  if (depth() == 0)
    throw Error("a frame is left that was never entered");
  advanceTo(time);
  Stack.pop_back();
}

void Stream::exitAll(Value time) {
  advanceTo(time);
  Stack.resize(1);
}

ContextId Stream::sample(std::span<const FrameId> stack, MetricId metric,
                         Value value) {
  ContextId context = Root;
  for (FrameId frame : stack)
    context = Settings.place(*Target, context, frame, Settings.thread);
  Target->add(context, metric, value);
  return context;
}

} // namespace bough
