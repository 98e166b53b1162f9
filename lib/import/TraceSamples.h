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

private:
  struct Chunk {
    Real time = 0;
    std::vector<TimedSample> samples; ///< Each time is since the one before.
  };

  struct V8Profile {
    NodeTree tree;
    std::vector<Chunk> chunks;
    std::uint32_t track = 0;
    std::size_t count = 0;
    // In microseconds. The length is that up to the last sample.
    std::optional<Real> start, end;
    Real length = 0;
  };

  void addChunk(V8Profile &profile, Json chunk, Json deltas, Real time);
  Value frameNumber(const std::string &key);
  Value nodeOfStack(Json stack);
  void dropOverlapping(const Source &source);
  void finish(V8Profile &profile, ThreadId thread);
  MetricId timeMetric();

  Builder &Output;
  std::size_t Count = 0, Untimed = 0, Stackless = 0;

  std::deque<V8Profile> Profiles;
  /// By process and id.
  std::map<std::pair<std::string, std::string>, V8Profile *> Open;

  NodeTree StackFrames;
  std::map<std::string, Value> FrameNumbers;
  /// The nodes for stacks that are spelt out, by parent and frame.
  std::map<std::pair<Value, FrameId>, Value> SpeltNodes;
  std::map<std::uint32_t, std::deque<TimedSample>> SamplesByTrack;
  std::map<std::pair<std::uint32_t, Value>, Value> Weights;
};

} // namespace bough

#endif
