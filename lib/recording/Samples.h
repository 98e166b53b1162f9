#ifndef BOUGH_RECORDING_SAMPLES_H
#define BOUGH_RECORDING_SAMPLES_H

#include "recording/SourceTree.h"
#include "recording/Unseen.h"
#include "symbolize/Symbolizer.h"

namespace bough::recording {

/// Charges each sample to a context and a location, and the CPU time that no
/// sample covers to `[unattributed]`. Tells `unseen` of those in other code.
void addTime(const Image &image, SourceTree &tree, Symbolizer &symbolizer,
             Builder &builder, Unseen &unseen);

} // namespace bough::recording

#endif
