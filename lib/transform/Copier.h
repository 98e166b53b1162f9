#ifndef BOUGH_TRANSFORM_COPIER_H
#define BOUGH_TRANSFORM_COPIER_H

#include "bough/Builder.h"
#include "sidedata/Kind.h"

namespace bough {

/// Copies a profile into a builder, which is what every transform comes down
/// to. The transform decides the fate of each context, parents first; then
/// copyValues() moves all that hangs on them, as the descriptions of the
/// metrics and the rules of the side data say. Without a decision a context is
/// dropped.
class Copier {
public:
  /// Adds the source's metadata, and its threads if they are to be kept.
  Copier(const Profile &source, Builder &target, bool keepThreads = true);

  /// Copies a context under its parent's target.
  void keep(ContextId context) {
    keepUnder(context, target(Source.parent(context)));
  }
  void keepUnder(ContextId context, ContextId parent);
  void keepAll();
  /// Takes a frame off its stacks: its cost becomes its parent's. Its calls are
  /// not the parent's, and are dropped.
  void hide(ContextId context);
  /// Like hide(), but the counts go to the placeholder `name` under the parent.
  void hideInto(ContextId context, std::string_view name);
  /// Moves all values to the placeholder `name`: the parent's target if that is
  /// one, or else its child.
  void pool(ContextId context, std::string_view name);

  /// Call this after any of the above to keep a context only as the way to its
  /// descendants, without its own values.
  void dropValues(ContextId context) { Fates[context] = Fate::Dropped; }

  /// Where the children of a context go. None if it was dropped.
  ContextId target(ContextId context) const { return Targets[context]; }

  /// These override what a frame, thread or metric becomes. A metric that is
  /// not mapped keeps its name, and one that is mapped to none is dropped.
  void mapFrame(FrameId from, FrameId to) { Frames[from] = to; }
  void mapThread(ThreadId from, ThreadId to) { Threads[from] = to; }
  /// Gives a thread to the contexts that have none.
  void assignThread(ThreadId thread) { Unthreaded = thread; }
  void mapMetric(MetricId from, MetricId to) { Metrics[from.index] = to; }
  FrameId frame(FrameId frame);
  ThreadId thread(ContextId context) const;

  struct Contents {
    Value sign = 1;
    bool locations = true;
    bool attachments = true;
    /// Picks the kinds of side data not to copy, because the transform handles
    /// them itself.
    bool (*skipKind)(const side::Kind &) = nullptr;
  };
  void copyValues(Contents contents);
  void copyValues() { copyValues({}); }

private:
  using Fate = side::Fate;
  using Subject = MetricDescription::Subject;

  ContextId placeholderAt(ContextId context, std::string_view name);
  ContextId destination(ContextId context, Subject subject);
  void copyCrossCalls(const Column<MetricId, MetricId> &metrics, Value sign);
  void copyAttachments(const Contents &contents);

  const Profile &Source;
  Builder &Target;
  Column<FrameId, FrameId> Frames;
  Column<ThreadId, ThreadId> Threads;
  ThreadId Unthreaded;
  std::map<std::uint32_t, MetricId> Metrics;
  Column<ContextId, ContextId> Targets;
  Column<ContextId, Fate> Fates;
  /// For hidden contexts whose counts are kept, the placeholder with them.
  Column<ContextId, ContextId> Counts;
};

/// A copy of `profile` without the subtrees in which every value is zero,
/// but for the creators of the others.
Profile dropEmptyContexts(const Profile &profile);

} // namespace bough

#endif
