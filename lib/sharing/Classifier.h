// Names the parallel pattern of a program or a part of it, by logistic
// regression. training/ has what fits the models.

#ifndef BOUGH_SHARING_CLASSIFIER_H
#define BOUGH_SHARING_CLASSIFIER_H

#include "sharing/Features.h"

#include <array>

namespace bough::sharing {

enum class Pattern : std::uint8_t {
  StructuredGrid,
  LinearAlgebra,
  Spectral,
  NBody,
  MasterWorker,
  Pipeline,
  Reduction,
  Independent,
  None,
};

inline constexpr std::array<std::string_view, 9> PatternNames = {
    "structured-grid", "linear-algebra", "spectral",
    "n-body",          "master-worker",  "pipeline",
    "reduction",       "independent",    "none"};

/// A number for each `Pattern`.
using Weights = std::array<double, PatternNames.size()>;

/// Something that a model was fitted on.
struct Specimen {
  std::size_t pattern;
  std::string_view features; ///< Each as a digit, in ninths.
};

/// A fitted classifier for one sort of question.
struct Model {
  /// A row for each feature, and then one of constants.
  std::span<const Weights> weights;
  std::span<const Specimen> specimens;
  /// How far from the nearest specimen of its pattern an input usually lies.
  double reach = 0;
};

/// What to classify: a program or a part of it. There are four sorts of
/// question, by that and by whether the work is known, and each has a model of
/// its own.
struct Question {
  const Statistics &program;
  const Statistics *part = nullptr; ///< Null for the program as a whole.

  static constexpr std::size_t Sorts = 4;
  std::size_t sort() const {
    return 2 * !program.knowsWork + (part != nullptr);
  }
  std::vector<Feature> features() const;
  /// Whether the pattern is possible at all, given what the detectors found.
  bool allows(Pattern pattern) const;
};

struct Answer {
  Pattern pattern = Pattern::None;
  /// The likeliest pattern other than `None`, and its probability.
  Pattern closest = Pattern::None;
  double probability = 0;
  /// How far the input lies from the nearest specimen of `closest`.
  double distance = 0;
  /// Falls from 1 towards 0 as the distance exceeds the model's reach.
  double familiarity = 1;
};

/// How likely each pattern is, given `scores` and what `question` allows.
Weights probabilities(const Question &question, Weights scores);
Weights scoresOf(std::span<const Feature> features,
                 std::span<const Weights> weights);
double distanceOf(std::span<const Feature> features, const Specimen &specimen);

Answer classify(const Question &question, const Model &model);
/// Classifies with the models that are built in.
Answer classify(const Question &question);

} // namespace bough::sharing

#endif
