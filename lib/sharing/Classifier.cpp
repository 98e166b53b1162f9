#include "sharing/Classifier.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

namespace bough::sharing {
namespace {

// Defines `Shipped`, which has a model for each `Question::sort`.
#include "sharing/Model.inc"

} // namespace

std::vector<Feature> Question::features() const {
  return part ? featuresOf(*part, program) : featuresOf(program);
}

bool Question::allows(Pattern pattern) const {
  return pattern == Pattern::Pipeline       ? program.hasPipeline
         : pattern == Pattern::MasterWorker ? program.hasMaster
                                            : true;
}

Weights scoresOf(std::span<const Feature> features,
                 std::span<const Weights> weights) {
  assert(weights.size() == features.size() + 1 && "run ./dev train");
  Weights scores = weights.back();
  for (std::size_t row = 0; row < features.size(); ++row)
    for (std::size_t index = 0; index < scores.size(); ++index)
      scores[index] += features[row].value * weights[row][index];
  return scores;
}

Weights probabilities(const Question &question, Weights scores) {
  for (double &score : scores)
    score = std::exp(score);
  // That a likely pattern is ruled out does not make the others any likelier.
  for (std::size_t index = 0; index < scores.size(); ++index)
    if (!question.allows(Pattern(index)))
      scores.back() += std::exchange(scores[index], 0);
  const double sum = std::reduce(scores.begin(), scores.end());
  for (double &score : scores)
    score /= sum;
  return scores;
}

double distanceOf(std::span<const Feature> features, const Specimen &specimen) {
  double squares = 0;
  for (std::size_t row = 0; row < features.size(); ++row)
    squares +=
        std::pow(features[row].value - (specimen.features[row] - '0') / 9.0, 2);
  return std::sqrt(squares);
}

Answer classify(const Question &question, const Model &model) {
  const std::vector<Feature> features = question.features();
  const Weights likely =
      probabilities(question, scoresOf(features, model.weights));
  const std::size_t best =
      std::max_element(likely.begin(), likely.end() - 1) - likely.begin();
  Answer answer{.closest = Pattern(best),
                .probability = likely[best],
                .distance = INFINITY};
  if (likely[best] > likely.back())
    answer.pattern = answer.closest;
  for (const Specimen &specimen : model.specimens)
    if (specimen.pattern == best)
      answer.distance =
          std::min(answer.distance, distanceOf(features, specimen));
  if (answer.distance > model.reach)
    answer.familiarity =
        std::exp(-std::pow(answer.distance / model.reach - 1, 2));
  return answer;
}

Answer classify(const Question &question) {
  return classify(question, Shipped[question.sort()]);
}

} // namespace bough::sharing
