#ifndef BOUGH_MODEL_ENDINGS_H
#define BOUGH_MODEL_ENDINGS_H

#include "bough/Metadata.h"

namespace bough {

/// Whether the run is known not to have reached its end.
inline bool isUnfinished(const Run &run) {
  return run.ending != Ending::Unknown && run.ending != Ending::Exited;
}

/// Says how a run ended, as in "exit status 0" or "killed by signal 9
/// (Killed)". Returns nothing if that is not known.
std::string describeEnding(const Run &run);

} // namespace bough

#endif
