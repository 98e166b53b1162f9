// Finds the contexts that started threads and OpenMP regions.

#ifndef BOUGH_RECORDING_CREATORS_H
#define BOUGH_RECORDING_CREATORS_H

#include "recording/Image.h"

#include "bough/Builder.h"

namespace bough::recording {

class SourceTree;

/// For each thread of the image, the record of its spawn, or null.
std::vector<const ImageMeasure *> matchSpawns(const Image &image);

/// Attaches a `side::Creator` to each thread and team that has one.
void addCreators(const Image &image, SourceTree &tree, Builder &builder);

/// Takes the frames of abi/Teams.h off their stacks, and hands their creators
/// on to the functions under them.
Profile withoutTeamFrames(Profile profile);

} // namespace bough::recording

#endif
