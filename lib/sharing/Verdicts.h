// Turns the classifier's answer into what a user is told.

#ifndef BOUGH_SHARING_VERDICTS_H
#define BOUGH_SHARING_VERDICTS_H

#include "bough/Parallelism.h"
#include "sharing/Classifier.h"

namespace bough::sharing {

/// `error` is the sampling error of the traffic, as a share of that traffic.
Verdict verdictOf(const Question &question, const Answer &answer,
                  double error = 0);

inline std::string_view nameOf(Pattern pattern) {
  return PatternNames[std::size_t(pattern)];
}

} // namespace bough::sharing

#endif
