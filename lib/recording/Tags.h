// Reads what abi/Tags.h describes.

#ifndef BOUGH_RECORDING_TAGS_H
#define BOUGH_RECORDING_TAGS_H

#include "abi/Tags.h"
#include "bough/Metadata.h"
#include "recording/Image.h"

namespace bough::recording {

/// Divides the counts of each block that served several tags among its shares,
/// so that `Image::counter` gives every count once, under its tag.
void settleShares(Image &image);

/// The number of the tag that a block without a caller began under, or 0.
inline uint32_t tagOf(const ImageBlock &block) {
  return std::min(block.flags >> abi::TagShift, abi::OtherTag);
}

std::string_view nameOfTag(const Image &image, uint32_t number);

void warnOfTags(const Process &process, std::set<std::string> &warnings);

} // namespace bough::recording

#endif
