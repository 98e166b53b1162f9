// A loop is known by its place among its function's loops, which changes when
// one is added above it. So the loops of different builds are matched by what
// they do.

#ifndef BOUGH_COMPARE_LOOPMATCHING_H
#define BOUGH_COMPARE_LOOPMATCHING_H

#include "bough/Profile.h"

namespace bough {

/// What a loop does, over all its contexts.
struct LoopContent {
  double reached = 0, iterations = 0;
  FrameId outer; ///< The loop around it, if there is one.
  /// The names of the functions that it calls, in the loops inside it too.
  std::set<std::string> callees;
};

/// What each loop does, by its frame. Frames that are not loops have no entry.
using LoopContents = std::map<FrameId, LoopContent>;

LoopContents loopContents(const Profile &profile);

/// One side of a match.
struct LoopsOf {
  const Column<FrameId, Frame> &frames;
  const LoopContents &contents;
};

/// Corrects the loops in `matches`, which gives for each frame of `ours` its
/// counterpart in `theirs` or none.
void matchLoops(const LoopsOf &ours, const LoopsOf &theirs,
                Column<FrameId, FrameId> &matches);

} // namespace bough

#endif
