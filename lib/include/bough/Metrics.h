#ifndef BOUGH_METRICS_H
#define BOUGH_METRICS_H

#include <compare>
#include <cstdint>
#include <string>

#pragma GCC visibility push(default)
namespace bough {

/// Something that is measured for each context. Within a profile, its name
/// identifies it.
struct Metric {
  std::string name;
  std::string unit; ///< "count", "nanoseconds", "bytes", or the source's own.

  friend auto operator<=>(const Metric &, const Metric &) = default;
};

/// What the values of a metric mean. Transforms, comparisons and views decide
/// by this, and not by the metric's name, how to treat it. It is stored with
/// the profile.
struct MetricDescription {
  enum class Accuracy : std::uint8_t {
    /// The same whenever the program does the same work.
    Exact,
    /// Each event was measured, but the values vary from run to run.
    Measured,
    /// Estimated from samples, so a small change may be no more than chance.
    Sampled,
  };

  /// What a value is about. This decides what becomes of the value when a
  /// filter takes its frame off a stack. Pruning moves every value to a
  /// placeholder, whatever its subject.
  enum class Subject : std::uint8_t {
    /// What was done in the frame. It becomes the caller's.
    Work,
    /// How often the frame itself was entered. It is dropped with the frame.
    /// That a loop or region was entered adds nothing to totals.
    Entries,
    /// How often a loop repeated. It goes to the frame above, but is dropped
    /// if that is another loop.
    Repetitions,
  };

  /// How values add up over time, which decides what subtract() makes of them.
  /// Over the contexts of a profile they always add up.
  enum class Accumulation : std::uint8_t {
    /// The value only grows. An interval has the difference between its ends.
    Total,
    /// The value rises and falls, as held memory does. An interval has the rise
    /// of those contexts in which it rose.
    Level,
    /// The value was taken at one moment, such as a peak. It is not known for
    /// an interval, and is left out of one.
    Maximum,
  };

  /// How a value is printed.
  enum class Notation : std::uint8_t {
    /// Chooses by the metric's unit: Time for "nanoseconds", Size for "bytes",
    /// Decimal for "billionths", and Count for any other.
    ByUnit,
    Count,   ///< 1,250,000
    Time,    ///< 1.25 ms
    Size,    ///< 1.19 MiB
    Decimal, ///< 0.00125
  };

  Accuracy accuracy = Accuracy::Measured;
  Subject subject = Subject::Work;
  Accumulation accumulation = Accumulation::Total;
  /// In a profile this is never ByUnit.
  Notation notation = Notation::ByUnit;
  /// Whether a check judges the metric by default, and a baseline keeps it.
  bool checked = false;
  /// For a sampled metric, the name of the metric that counts its samples.
  std::string sampleCount;

  /// Spells a value as the commands print it: a count in full, and a time or
  /// size to three digits with its unit.
  std::string format(std::int64_t value) const;

  bool operator==(const MetricDescription &) const = default;
};

/// A constant for each metric that Bough measures itself, such as
/// metrics::Calls.
namespace metrics {
#define BOUGH_METRIC(Constant, name, unit, ...)                                \
  inline const Metric Constant{name, unit};
#include "bough/Metrics.def"
} // namespace metrics

} // namespace bough
#pragma GCC visibility pop

#endif
