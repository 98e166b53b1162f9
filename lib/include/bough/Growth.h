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

/// "n log n", "n^2" and so on.
std::string_view nameOf(Complexity complexity);

struct Fit {
  Complexity complexity = Complexity::Constant;
  /// From 0 to 1: the share of the variation that the curve explains (R², on
  /// relative errors). For a constant it is one less the relative error.
  double quality = 0;
};

/// Fits `a + b f(n)` for each complexity, or `a b^n`, and picks the plainest
/// curve that is about as close as the best. Sizes must be positive. Counts
/// that stay under 20, and are zero at half the sizes, are at most linear.
Fit fitCurve(std::span<const double> sizes, std::span<const double> values);

struct Growth {
  struct Curve {
    ContextId context;
    /// What was fitted.
    std::string metric;
    Fit fit;
    /// Whether it grows faster than the contexts above it.
    bool begins = false;
    /// For each size, the mean of its runs.
    std::vector<double> values;
  };

  /// The union of all trees, which contexts refer to.
  Profile tree;
  /// Distinct and ascending.
  std::vector<double> sizes;
  /// The fastest growing first.
  std::vector<Curve> curves;
};

/// Fits each context's self value of `metric` to the size of the input. Without
/// a metric it is the calls of a function and the iterations of a loop. Throws
/// unless there are three different sizes, all positive.
Growth fitGrowth(std::span<const Profile> profiles,
                 std::span<const double> sizes, std::string_view metric = {});

} // namespace bough
#pragma GCC visibility pop

#endif
