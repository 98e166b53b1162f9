#ifndef BOUGH_METRICS_H
#define BOUGH_METRICS_H

#include <compare>
#include <cstdint>
#include <string>

#pragma GCC visibility push(default)
namespace bough {

struct Metric {
  std::string name;
  std::string unit; ///< "count", "nanoseconds", "bytes", or the source's own.

  friend auto operator<=>(const Metric &, const Metric &) = default;
};

/// What the values of a metric mean. Transforms, comparisons and views ask this
/// rather than the metric's name. It is stored with the profile.
struct MetricDescription {
  enum class Accuracy : std::uint8_t {
    /// The same whenever the program does the same work.
    Exact,
    /// Each event was measured, but the values vary from run to run.
    Measured,
    /// Estimated from samples, so a small change may be no more than chance.
    Sampled,
  };

  /// What a value is about, which decides its fate when a filter takes its
  /// frame off a stack. Pruning moves all of them to a placeholder.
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
    /// It only grows, and an interval has the difference.
    Total,
    /// It rises and falls. An interval has the rise of the contexts that rose.
    Level,
    /// It is that of one moment. An interval's is not known, and is left out.
    Maximum,
  };

  enum class Notation : std::uint8_t {
    /// Time for "nanoseconds", Size for "bytes", Decimal for "billionths", and
    /// otherwise Count.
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
  /// Whether a check judges it unless told otherwise, and a baseline keeps it.
  bool checked = false;
  /// If it is sampled, the name of the metric that counts its samples.
  std::string sampleCount;

  /// A count in full; a time or size to three digits, with its unit.
  std::string format(std::int64_t value) const;

  bool operator==(const MetricDescription &) const = default;
};

/// What to do to have a metric measured, as the end of a sentence. Empty unless
/// Bough measures it on request.
std::string howToMeasure(std::string_view metric);

namespace metrics {
#define BOUGH_METRIC(Constant, name, unit, ...)                                \
  inline const Metric Constant{name, unit};
#include "bough/Metrics.def"
} // namespace metrics

} // namespace bough
#pragma GCC visibility pop

#endif
