#ifndef BOUGH_STREAM_H
#define BOUGH_STREAM_H

#include "bough/Builder.h"

#include <functional>

#pragma GCC visibility push(default)
namespace bough {

/// Decides the shape of a profile: which context it leads to when `frame` is
/// entered from `current`, whose thread is `thread`.
using Placement = std::function<ContextId(Builder &, ContextId current,
                                          FrameId frame, ThreadId thread)>;

/// Every distinct stack is a context.
ContextId placeExactly(Builder &, ContextId, FrameId, ThreadId);

/// Bough's own rule for recursion. A function continues in its nearest context
/// above if every function below that one also occurs above it, so that folding
/// never takes a function off a stack.
ContextId placeFoldingRecursion(Builder &, ContextId, FrameId, ThreadId);

/// Feeds a builder from the events or the sampled stacks of one thread.
///
/// \code
///   Stream stream(builder, {.clock = builder.metric(metrics::Wall)});
///   stream.enter(builder.function("main"), 0);
///   stream.exit(120);
/// \endcode
class Stream {
public:
  struct Options {
    ThreadId thread;
    /// Gets the time between events, as self values. None ignores the times.
    MetricId clock;
    Placement place = placeExactly;
  };

  Stream(Builder &builder, Options options);

  /// Counts a call. Throws if `time` runs backwards or the stack gets too deep.
  ContextId enter(FrameId frame, Value time = 0);
  /// Leaves the innermost frame. Throws if there is none.
  void exit(Value time = 0);
  /// Leaves all frames.
  void exitAll(Value time = 0);

  /// Adds to the context of a whole stack, outermost frame first. It counts no
  /// call and leaves the entered frames as they are.
  ContextId sample(std::span<const FrameId> stack, MetricId metric,
                   Value value);

  /// Root if no frame is entered.
  ContextId current() const { return Stack.back(); }
  std::size_t depth() const { return Stack.size() - 1; }

private:
  [[gnu::visibility("hidden")]] void advanceTo(Value time);

  Builder *Target;
  Options Settings;
  MetricId Calls;
  std::vector<ContextId> Stack{Root};
  Value Now = 0;
};

} // namespace bough
#pragma GCC visibility pop

#endif
