// Recognizes a frame in another build, where its file may lie in another
// folder, and its lambdas and clones may have other numbers.

#ifndef BOUGH_TRANSFORM_MATCHING_H
#define BOUGH_TRANSFORM_MATCHING_H

#include "bough/Profile.h"

namespace bough {

/// The file that defines `main`, which tells where the sources were. Empty if
/// that is not known.
std::string_view mainFile(const Column<FrameId, Frame> &frames);

/// For each of `frames`, its counterpart in `reference` or none. No two frames
/// have the same counterpart.
Column<FrameId, FrameId> matchFrames(const Column<FrameId, Frame> &frames,
                                     const Column<FrameId, Frame> &reference);

/// Takes a sum of builds from different checkouts, which had `main` in
/// `mainFiles`. Local functions that stand at the same place in their source
/// trees become one function.
Profile unifyCheckouts(const Profile &sum,
                       const std::set<std::string> &mainFiles);

} // namespace bough

#endif
