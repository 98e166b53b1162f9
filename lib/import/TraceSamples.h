#ifndef BOUGH_IMPORT_TRACESAMPLES_H
#define BOUGH_IMPORT_TRACESAMPLES_H

#include "import/V8Samples.h"

namespace bough {

/// The stack samples of a Chrome trace. They come in two ways: V8 sends pieces
/// of a .cpuprofile in events, and the format itself has samples that refer to
/// a table of `stackFrames` or spell their `stack` out.
///
/// A track is the reader's number for the thread that an event is on.
class TraceSamples {
public:
  /// The time from each sample to the next. It overlaps the events' `wall`.
  inline static const Metric Time{"sampled_time", "nanoseconds"};

  explicit TraceSamples(Builder &builder) : Output(builder) {}

  /// False if `event` is of another kind.
  bool addEvent(Json event, const std::function<std::uint32_t()> &track);
  void addSample(Json sample, std::uint32_t track);
  void addStackFrame(Json frame);

  /// Adds all to the builder, and returns how many there were.
  std::size_t finish(std::span<const Thread> tracks, const Source &source);

  /// What to show first, after finish(). V8 samples an idle thread too. Others
  /// need not, so the time to their next sample may be that of anything.
  const Metric &preferredMetric() const {
    return Profiles.empty() ? metrics::Samples : Time;
  }

private:
  class Coverage;

  struct Chunk {
    Real time = 0;
    std::vector<TimedSample> samples; ///< Each time is since the one before.
  };

  struct V8Profile {
    NodeTree tree;
    std::vector<Chunk> chunks;
    std::uint32_t track = 0;
    std::size_t count = 0;
    std::optional<Real> start, end; ///< In microseconds.
  };

  /// The format's own samples that have one `name`, such as `cycles`.
  struct Event {
    std::string name;
    std::map<std::pair<std::uint32_t, Value>, Real>
        weights; ///< By track and node.
    std::map<std::uint32_t, std::deque<TimedSample>> samplesByTrack;
    std::size_t untimed = 0;
  };

  void addChunk(V8Profile &profile, Json chunk, Json deltas, Real time);
  Value frameNumber(const std::string &key);
  Value nodeOfStack(Json stack);
  Event &eventNamed(const std::string &name);
  void finish(V8Profile &profile, ThreadId thread, Coverage &covered);
  void finishProfiles(std::span<const Thread> tracks);
  void finishEvents(std::span<const Thread> tracks, const Source &source);
  void chargeTime(Event &event, std::span<const Thread> tracks);
  MetricId timeMetric();

  Builder &Output;
  std::size_t Count = 0, Untimed = 0, Stackless = 0, Doubled = 0;

  std::deque<V8Profile> Profiles;
  /// By process and id.
  std::map<std::pair<std::string, std::string>, V8Profile *> Open;

  NodeTree StackFrames;
  std::map<std::string, Value> FrameNumbers;
  /// The nodes for stacks that are spelt out, by parent and frame.
  std::map<std::pair<Value, FrameId>, Value> SpeltNodes;
  std::vector<Event> Events;
};

} // namespace bough

#endif
