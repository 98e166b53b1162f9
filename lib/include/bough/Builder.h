#ifndef BOUGH_BUILDER_H
#define BOUGH_BUILDER_H

#include "bough/Profile.h"

#pragma GCC visibility push(default)
namespace bough {

/// Collects a profile in any order. Asking twice for one metric, frame, thread
/// or context gives the same id, so memory follows the size of the result and
/// not the length of the input.
///
/// \code
///   Builder builder;
///   ContextId main = builder.child(Root, builder.function("main"));
///   builder.add(main, builder.metric(metrics::Calls), 1);
///   Profile profile = std::move(builder).finish();
/// \endcode
///
/// Ids hold for this builder only: finish() numbers everything anew.
class Builder {
public:
  Builder();
  Builder(Builder &&) noexcept;
  Builder &operator=(Builder &&) noexcept;
  ~Builder();

  /// Throws if the name is already taken by a metric of another unit. Only
  /// `samples` may come both as a count and in "billionths", which it ends in.
  MetricId metric(const Metric &metric);

  /// Says what a metric means. Without this, one of Bough's own has its usual
  /// description, and any other is a measured total of work; or a sampled one,
  /// if the profile has `samples` and no `calls`. Of several descriptions, the
  /// result promises only what all of them do.
  void describe(MetricId metric, const MetricDescription &description);

  /// Of several descriptions of one frame, the fullest is kept.
  FrameId frame(const Frame &frame);
  /// A quick way to a function of which only the name is known.
  FrameId function(std::string_view name);
  FrameId placeholder(std::string_view name);

  /// A thread is identified by its run, start, pid, tid and name. If it is
  /// given again, its cpuNanos and summedThreads add up.
  ThreadId thread(const Thread &thread);

  /// The context that entering `frame` from `parent` leads to. `thread` matters
  /// only under Root; deeper contexts belong to their parent's.
  ContextId child(ContextId parent, FrameId frame, ThreadId thread = {});
  /// The context of a whole stack, outermost frame first.
  ContextId stack(std::span<const FrameId> frames, ThreadId thread = {});

  /// Adds to a self value, and throws if it overflows. What is added to Root
  /// goes to a placeholder, `[unattributed]`.
  void add(ContextId context, MetricId metric, Value value);

  /// Says where `value` of a context's self value arose. It does not add().
  void locate(ContextId context, const Location &location, MetricId metric,
              Value value);

  /// Records a CrossCall. It does not add(): a folded call must also be added
  /// to the calls of `callee`.
  void addCrossCall(ContextId caller, ContextId callee, MetricId metric,
                    Value value);

  void attach(const Attachment &attachment);

  /// Declares that the source holds only a call graph. Make every function a
  /// child of Root, add() its self cost and calls, and give each edge's calls
  /// and inclusive cost to addCrossCall().
  void setGraphOnly();

  Metadata &metadata();

  ContextId parent(ContextId context) const;
  FrameId frameId(ContextId context) const;
  const Column<FrameId, Frame> &frames() const;

  /// Frames that no context uses are dropped. Throws if a metric's total
  /// overflows or a stack is deeper than limits::Depth.
  Profile finish() &&;

private:
  struct State;
  std::unique_ptr<State> Self;
};

} // namespace bough
#pragma GCC visibility pop

#endif
