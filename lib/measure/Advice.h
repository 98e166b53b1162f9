#ifndef BOUGH_MEASURE_ADVICE_H
#define BOUGH_MEASURE_ADVICE_H

#include "bough/Profile.h"

namespace bough {

/// Why the vectorizer left loops alone, by the base name of a file and a line.
using MissedLoops =
    std::map<std::pair<std::string, std::uint32_t>, std::string>;

/// Reads the files of `-fsave-optimization-record`, and folders of them.
MissedLoops readMissedLoops(std::span<const std::string> paths);

struct Finding {
  std::string kind; ///< "allocation-in-loop", "contended-lock", "not-inlined"
                    ///< or "not-vectorized".
  ContextId context;
  std::string file;
  std::uint32_t line;
  double share; ///< Of the run's time, that is at stake.
  std::string evidence, remedy;
};

/// What to try, the most at stake first. `profile` should have its threads
/// summed.
std::vector<Finding> advise(const Profile &profile,
                            const MissedLoops &missed = {});

} // namespace bough

#endif
