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
/// The ids that a builder returns are valid only with that builder, because
/// finish() numbers everything anew.
class Builder {
public:
  Builder();
  Builder(Builder &&) noexcept;
  Builder &operator=(Builder &&) noexcept;
  ~Builder();

  /// Adds a metric, or finds the one of that name. Throws if the name is taken
  /// by a metric of another unit. The exception is `samples`, which may be
  /// given both as a count and in "billionths"; the result then has it in
  /// billionths.
  MetricId metric(const Metric &metric);

  /// Says what a metric means. If a metric is described more than once, the
  /// result promises only what all of its descriptions do.
  ///
  /// A metric that is never described gets a default. One of Bough's own has
  /// its usual description. Any other is taken for a total of work, which is
  /// sampled if the profile has `samples` and no `calls`, and measured
  /// otherwise.
  void describe(MetricId metric, const MetricDescription &description);

  /// Adds a frame, or finds the one with the same identity; see Frame. If a
  /// frame is given more than once, its fullest description is kept.
  FrameId frame(const Frame &frame);
  /// Adds or finds a function of which only the name is known.
  FrameId function(std::string_view name);
  /// Adds or finds a frame that stands for no code, such as `[unknown]`.
  FrameId placeholder(std::string_view name);

  /// Adds a thread, or finds the one with the same run, start, pid, tid and
  /// name. If a thread is given again, its cpuNanos and summedThreads add up.
  ThreadId thread(const Thread &thread);

  /// Returns the context that is reached by entering `frame` from `parent`.
  /// `thread` matters only under Root, as a deeper context belongs to the
  /// thread of its parent.
  ContextId child(ContextId parent, FrameId frame, ThreadId thread = {});
  /// Returns the context of a whole stack, given outermost frame first.
  ContextId stack(std::span<const FrameId> frames, ThreadId thread = {});

  /// Adds to a self value, and throws if it overflows. What is added to Root
  /// goes to a placeholder, `[unattributed]`.
  void add(ContextId context, MetricId metric, Value value);

  /// Records that `value` of a context's self value arose at `location`. This
  /// does not change the self value, so call add() as well.
  void locate(ContextId context, const Location &location, MetricId metric,
              Value value);

  /// Records a CrossCall. This does not change any self value, so a call that
  /// recursion has folded must also be added to the calls of `callee`.
  void addCrossCall(ContextId caller, ContextId callee, MetricId metric,
                    Value value);

  /// Puts the user's own data on a context or an edge; see Attachment.
  void attach(const Attachment &attachment);

  /// Declares that the source holds only a call graph. Make every function a
  /// child of Root, add() its self cost and calls, and give each edge's calls
  /// and inclusive cost to addCrossCall().
  void setGraphOnly();

  /// The metadata that the finished profile will have.
  Metadata &metadata();

  ContextId parent(ContextId context) const;
  FrameId frameId(ContextId context) const;
  const Column<FrameId, Frame> &frames() const;

  /// Returns the profile, without the frames that no context uses. Throws if a
  /// metric's total overflows or a stack is deeper than limits::Depth.
  Profile finish() &&;

private:
  struct State;
  std::unique_ptr<State> Self;
};

} // namespace bough
#pragma GCC visibility pop

#endif
