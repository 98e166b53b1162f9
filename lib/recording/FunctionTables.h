// Checks and unpacks the tables that follow a function's descriptor.

#ifndef BOUGH_RECORDING_FUNCTIONTABLES_H
#define BOUGH_RECORDING_FUNCTIONTABLES_H

#include "recording/Image.h"

namespace bough::recording {

/// `bytes` begin with the table of abi/Cost.h.
ImageCosts parseCosts(std::string_view bytes, const ImageFunction &function);

/// `bytes` are the table of abi/Calls.h and its texts.
void parseCalls(std::string_view bytes, const std::vector<ImageFrame> &frames,
                ImageFunction &function);

} // namespace bough::recording

#endif
