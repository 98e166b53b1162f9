#ifndef BOUGH_GROWTH_H
#define BOUGH_GROWTH_H

#include "bough/Profile.h"

#pragma GCC visibility push(default)
namespace bough {

/// From the slowest growth to the fastest.
enum class Complexity : std::uint8_t {
  Constant, ///< Or falling.
  Logarithmic,
  Linear,
  Linearithmic,
  Quadratic,
  Cubic,
  Exponential,
};

/// Returns the usual notation for a complexity, such as "n log n" or "n^2".
std::string_view nameOf(Complexity complexity);

struct Fit {
  Complexity complexity = Complexity::Constant;
  /// How well the curve fits, from 0 to 1. It is the share of the variation
  /// that the curve explains (R², on relative errors). For a constant, it is
  /// one minus the relative error.
  double quality = 0;
};

/// Fits `a + b f(n)` for each complexity, or `a b^n`, and picks the plainest
/// curve that is about as close as the best. There must be one value for each
/// size, and the sizes must be positive. If all values are under 20 and at
/// least half of them are zero, the result is at most linear.
Fit fitCurve(std::span<const double> sizes, std::span<const double> values);

/// How each context's cost grows with the size of the input.
struct Growth {
  struct Curve {
    ContextId context;
    /// The name of the metric that was fitted.
    std::string metric;
    Fit fit;
    /// Whether it grows faster than the contexts above it.
    bool begins = false;
    /// For each size, the mean of its runs.
    std::vector<double> values;
  };

  /// The union of all trees, which contexts refer to.
  Profile tree;
  /// The distinct sizes, in ascending order.
  std::vector<double> sizes;
  /// The fastest growing first.
  std::vector<Curve> curves;
};

/// Fits each context's self value of `metric` to the size of the input, given a
/// size for each profile. Without a metric, it fits the calls of a function and
/// the iterations of a loop. Throws unless there are at least three different
/// sizes, all positive.
Growth fitGrowth(std::span<const Profile> profiles,
                 std::span<const double> sizes, std::string_view metric = {});

} // namespace bough
#pragma GCC visibility pop

#endif
