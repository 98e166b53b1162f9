// Reads labelled recordings as questions whose answers are known.

#ifndef BOUGH_SHARING_TRAINING_EXAMPLES_H
#define BOUGH_SHARING_TRAINING_EXAMPLES_H

#include "sharing/Classifier.h"

#include <filesystem>
#include <optional>

namespace bough::sharing {

struct Example {
  std::string programName, place;
  Pattern pattern;
  Statistics program;
  std::optional<Statistics> part;

  Question question() const { return {program, part ? &*part : nullptr}; }
};

/// Reads the runs in the folders LABEL/PROGRAM/RUN. Each gives examples of all
/// sorts, since it also stands for a run whose work is not known.
std::vector<Example> readExamples(const std::filesystem::path &recordings);

} // namespace bough::sharing

#endif
