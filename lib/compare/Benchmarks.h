// Google Benchmark runs each benchmark for a time, not for a number of
// iterations, so the work of a whole run says nothing. What one iteration of a
// benchmark's timed loop does is the same in every run.

#ifndef BOUGH_COMPARE_BENCHMARKS_H
#define BOUGH_COMPARE_BENCHMARKS_H

#include "bough/Profile.h"

#include <optional>

namespace bough {

/// How many iterations the figures of a benchmark are for. Values are integers,
/// so those of a single one would be too coarse.
inline constexpr Value BenchmarkIterations = 1000;

/// Reduces a profile to the exact metrics of its timed loops, scaled to
/// BenchmarkIterations in each run. In the result, Root has a placeholder for
/// each benchmark and set of arguments, such as `[BM_Sort/1024]`. Returns none
/// if the profile has no timed loop.
///
/// A benchmark that is registered through a lambda has no name of its own.
/// Those that share one are numbered in the order of the source: `[BM_Parse
/// #2]`.
std::optional<Profile> perBenchmark(const Profile &profile);

/// Whether a profile is already a result of perBenchmark(). That function
/// returns such a profile unchanged.
bool isPerBenchmark(const Profile &profile);

/// Adding or removing a numbered benchmark shifts the others. This gives those
/// of `before` the numbers that they most likely have in `after`, by their
/// costs.
Profile renumberBenchmarks(const Profile &before, const Profile &after);

} // namespace bough

#endif
