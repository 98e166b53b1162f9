// The durations of single calls, in nanoseconds. They are those of one frame's
// calls, so a caller or a placeholder cannot inherit them.

#ifndef BOUGH_SIDEDATA_TIMING_H
#define BOUGH_SIDEDATA_TIMING_H

#include "sidedata/Codec.h"

#include <optional>

namespace bough::side {

Subtraction boundExtremes, clipTrace;

/// A bucket of a histogram, weighed by the calls in it.
struct DurationBucket {
  static constexpr Kind Rules{
      .name = "bough.durations", .hidden = Kind::Drop, .pruned = Kind::Drop};
  Value shortest = 0, longest = 0;
  auto fields() { return std::tie(shortest, longest); }

  /// The buckets are those of the runtime, so that all histograms add up.
  static unsigned numberOf(Value nanos);
  static DurationBucket numbered(unsigned number);
};

/// The shortest and longest of some calls, weighed by their total duration.
struct Extremes {
  static constexpr Kind Rules{.name = "bough.extremes",
                              .hidden = Kind::Drop,
                              .pruned = Kind::Drop,
                              .subtract = boundExtremes};
  Value least = 0, most = 0;
  /// Whether it is only known that the calls lie between the two.
  bool bounded = false;
  auto fields() { return std::tie(least, most, bounded); }
};

/// The calls that a trace holds. Their times are since the Unix epoch.
struct Trace {
  static constexpr Kind Rules{.name = "bough.trace",
                              .hidden = Kind::Drop,
                              .pruned = Kind::Drop,
                              .subtract = clipTrace};
  struct Call {
    Value start = 0, nanos = 0;
    auto fields() { return std::tie(start, nanos); }
  };
  std::vector<Call> calls;
  auto fields() { return std::tie(calls); }
};

/// All timed calls of one context.
struct Durations {
  Value calls = 0, total = 0;
  Extremes extremes;
  /// From the shortest to the longest.
  std::vector<Row<DurationBucket>> buckets;
};

/// None if no timed call of the context has returned.
std::optional<Durations> durationsIn(Attached attachments);

} // namespace bough::side

#endif
