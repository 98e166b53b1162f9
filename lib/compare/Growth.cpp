#include "bough/Growth.h"

#include "bough/Diff.h"
#include "transform/Units.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace bough {
namespace {

using Series = std::span<const double>;

/// A context whose values stray less than this from their mean is constant.
constexpr double Flat = 0.02;
/// Values below this are too few to show the shape of a curve.
constexpr double Handful = 20;

struct Line {
  double intercept = 0, slope = 0;
};

/// Weighted least squares.
Line fitLine(Series x, Series y, Series weight) {
  double total = 0, meanX = 0, meanY = 0, covariance = 0, variance = 0;
  for (std::size_t at = 0; at < x.size(); ++at) {
    total += weight[at];
    meanX += weight[at] * x[at];
    meanY += weight[at] * y[at];
  }
  meanX /= total;
  meanY /= total;
  for (std::size_t at = 0; at < x.size(); ++at) {
    covariance += weight[at] * (x[at] - meanX) * (y[at] - meanY);
    variance += weight[at] * (x[at] - meanX) * (x[at] - meanX);
  }
  double slope = variance > 0 ? covariance / variance : 0;
  return {meanY - slope * meanX, slope};
}

double basis(Complexity complexity, double n) {
  switch (complexity) {
  case Complexity::Constant:
    return 0;
  case Complexity::Logarithmic:
    return std::log(n);
  case Complexity::Linearithmic:
    return n * std::log(n);
  case Complexity::Quadratic:
    return n * n;
  case Complexity::Cubic:
    return n * n * n;
  case Complexity::Linear:
  case Complexity::Exponential:
    break;
  }
  return n;
}

/// The root mean square of the best curve's errors, each relative to `scale`.
/// Absolute errors would let the largest run decide alone.
double errorOf(Complexity complexity, Series sizes, Series values,
               Series scale) {
  bool exponential = complexity == Complexity::Exponential;
  std::vector<double> x, y, weight;
  for (std::size_t at = 0; at < sizes.size(); ++at) {
    x.push_back(basis(complexity, sizes[at]));
    y.push_back(exponential ? std::log(scale[at]) : values[at]);
    weight.push_back(exponential ? 1 : 1 / (scale[at] * scale[at]));
  }
  Line line = fitLine(x, y, weight);
  if (complexity != Complexity::Constant && !(line.slope > 0))
    return INFINITY;
  double squares = 0;
  for (std::size_t at = 0; at < sizes.size(); ++at) {
    double fitted = line.intercept + line.slope * x[at];
    squares += std::pow(
        ((exponential ? std::exp(fitted) : fitted) - values[at]) / scale[at],
        2);
  }
  return std::sqrt(squares / sizes.size());
}

std::vector<double> distinctSizes(Series sizes) {
  for (double size : sizes)
    if (!(size > 0))
      throw Error(fmt::format("a size must be positive, and one is {}", size));
  std::set distinct(sizes.begin(), sizes.end());
  if (distinct.size() < 3)
    throw Error(fmt::format("it takes runs at three sizes or more to tell "
                            "growth, and these have {}",
                            distinct.size()));
  return {distinct.begin(), distinct.end()};
}

} // namespace

std::string_view nameOf(Complexity complexity) {
  constexpr std::string_view spellings[] = {
      "constant", "log n", "n", "n log n", "n^2", "n^3", "exponential"};
  return spellings[static_cast<int>(complexity)];
}

Fit fitCurve(Series sizes, Series values) {
  double least = INFINITY;
  for (double value : values)
    if (value != 0)
      least = std::min(least, std::abs(value));
  if (std::isinf(least))
    return {Complexity::Constant, 1};
  std::vector<double> scale;
  for (double value : values)
    scale.push_back(std::max(std::abs(value), least));

  // A handful of calls that set in only at the last sizes, such as 0, 0, 0, 1,
  // bend like a high power. They are too few to show more than a line.
  const bool isScant =
      2 * std::ranges::count(values, 0.0) >= std::ssize(values) &&
      std::ranges::max(values) < Handful;

  using enum Complexity;
  std::vector<std::pair<Complexity, double>> plainestFirst;
  double best = INFINITY;
  for (Complexity complexity : {Constant, Linear, Quadratic, Cubic, Logarithmic,
                                Linearithmic, Exponential}) {
    if (isScant && complexity != Constant && complexity != Linear)
      continue;
    double error = errorOf(complexity, sizes, values, scale);
    plainestFirst.emplace_back(complexity, error);
    best = std::min(best, error);
  }
  double variation = plainestFirst.front().second;
  for (auto [complexity, error] : plainestFirst) {
    if (complexity == Constant && (error < Flat || error <= 1.5 * best))
      break;
    if (complexity != Constant && error <= 1.5 * best + 1e-4)
      return {complexity, 1 - std::pow(error / variation, 2)};
  }
  return {Constant, std::max(0.0, 1 - variation)};
}

Growth fitGrowth(std::span<const Profile> profiles, Series sizes,
                 std::string_view metric) {
  if (profiles.size() != sizes.size())
    throw Error(fmt::format("there are {} sizes for {} profiles", sizes.size(),
                            profiles.size()));
  Growth growth{.sizes = distinctSizes(sizes)};
  std::vector<Profile> aligned = align(inCommonUnits(profiles));
  const Profile &tree = growth.tree = aligned.front();

  std::string ofFunctions(metric), ofLoops(metric);
  if (metric.empty()) {
    if (tree.metrics().empty())
      throw Error("the profile holds no measurements");
    bool counted = bool(tree.findMetric(metrics::Calls.name));
    ofFunctions = counted ? metrics::Calls.name
                          : tree.metrics()[tree.defaultMetric()].name;
    ofLoops = tree.findMetric(metrics::Iterations.name)
                  ? metrics::Iterations.name
                  : ofFunctions;
  }

  std::vector<std::size_t> slots;
  std::vector<double> runs(growth.sizes.size());
  for (std::size_t input = 0; input < profiles.size(); ++input) {
    slots.push_back(std::ranges::lower_bound(growth.sizes, sizes[input]) -
                    growth.sizes.begin());
    runs[slots.back()] +=
        std::max<std::size_t>(profiles[input].metadata().runs.size(), 1);
  }

  Column<ContextId, Complexity> fastest(tree.size(), Complexity::Constant);
  for (ContextId context : tree.contexts()) {
    bool isLoop = tree.frame(context).kind == FrameKind::Loop;
    Growth::Curve curve{context, isLoop ? ofLoops : ofFunctions};
    curve.values.resize(runs.size());
    for (std::size_t input = 0; input < aligned.size(); ++input)
      curve.values[slots[input]] +=
          aligned[input].self(aligned[input].metric(curve.metric))[context] /
          runs[slots[input]];
    curve.fit = fitCurve(growth.sizes, curve.values);
    Complexity above = fastest[tree.parent(context)];
    curve.begins = curve.fit.complexity > above;
    fastest[context] = std::max(above, curve.fit.complexity);
    if (std::ranges::count(curve.values, 0.0) < std::ssize(curve.values))
      growth.curves.push_back(std::move(curve));
  }
  std::ranges::stable_sort(
      growth.curves, std::greater(), [](const Growth::Curve &curve) {
        return std::tuple(curve.fit.complexity, curve.begins,
                          curve.values.back());
      });
  return growth;
}

} // namespace bough
