#ifndef BOUGH_STREAM_H
#define BOUGH_STREAM_H

#include "bough/Builder.h"

#include <functional>

#pragma GCC visibility push(default)
namespace bough {

/// Decides the shape of a profile. It returns the context that is reached when
/// `thread` enters `frame` from the context `current`.
using Placement = std::function<ContextId(Builder &, ContextId current,
                                          FrameId frame, ThreadId thread)>;

/// The placement that makes a context of every distinct stack.
ContextId placeExactly(Builder &, ContextId, FrameId, ThreadId);

/// The placement that folds recursion as Bough's recordings do. A call
/// continues in the nearest context of the same function above it, provided
/// that every function between the two also occurs above that context. Folding
/// therefore never takes a function off a stack.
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
    /// The metric to which the time between events is added, as self values. If
    /// it is none, times are ignored.
    MetricId clock;
    Placement place = placeExactly;
  };

  /// `builder` must outlive the stream.
  Stream(Builder &builder, Options options);

  /// Enters a frame, counts a call, and returns the new context. Throws if
  /// `time` runs backwards or the stack gets too deep.
  ContextId enter(FrameId frame, Value time = 0);
  /// Leaves the innermost frame. Throws if there is none.
  void exit(Value time = 0);
  /// Leaves all frames.
  void exitAll(Value time = 0);

  /// Adds to the context of a whole stack, outermost frame first. It counts no
  /// call and leaves the entered frames as they are.
  ContextId sample(std::span<const FrameId> stack, MetricId metric,
                   Value value);

  /// The context of the innermost frame, or Root if no frame is entered.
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
