#include "sharing/Classifier.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

namespace bough::sharing {
namespace {

constexpr Weights Shipped[] = {
#include "sharing/Model.inc"
};

constexpr double LeastConfidence = 0.6;

/// Among three threads or fewer, a thread's neighbours are all the others.
bool needsFourThreads(std::string_view pattern) {
  return pattern == "structured-grid" || pattern == "spectral";
}

} // namespace

Verdict classify(const Traffic &traffic, std::size_t threads,
                 std::span<const Weights> model) {
  if (traffic.bytes == 0)
    return {"independent", "independent", 1};
  const std::vector<Feature> features = featuresOf(traffic, threads);
  assert(model.size() == features.size() + 1 && "run ./dev train");
  Weights scores = model.back();
  for (std::size_t index = 0; index < scores.size(); ++index) {
    for (std::size_t row = 0; row < features.size(); ++row)
      scores[index] += features[row].value * model[row][index];
    scores[index] = 1 / (1 + std::exp(-scores[index]));
  }

  // Rivals lower the confidence, but that none of them fits does not raise it.
  const auto best = std::ranges::max_element(scores);
  const double sum = std::reduce(scores.begin(), scores.end());
  Verdict verdict{.closest = Patterns[best - scores.begin()],
                  .confidence = *best / std::max(sum, 1.0)};
  const std::size_t cooperating =
      traffic.matrix(threads, Control | Setup | Serial).activeThreads().size();
  if (needsFourThreads(verdict.closest) && cooperating < 4)
    return {};
  if (verdict.confidence >= LeastConfidence)
    verdict.pattern = verdict.closest;
  return verdict;
}

Verdict classify(const Traffic &traffic, std::size_t threads) {
  return classify(traffic, threads, Shipped);
}

} // namespace bough::sharing
