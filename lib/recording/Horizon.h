#ifndef BOUGH_RECORDING_HORIZON_H
#define BOUGH_RECORDING_HORIZON_H

#include "recording/Image.h"

#include <filesystem>

namespace bough::recording {

/// The moment that a recording describes, up to which its unfinished waits
/// count. A process that only waits takes no samples, so this may be long after
/// the last time that it wrote down.
struct Horizon {
  uint64_t nanos; ///< Since the Unix epoch.
  /// False if the process may have lived on for longer, as nobody saw it die.
  bool isExact;
};

/// `image` has just been read from `file`.
Horizon horizonOf(const Image &image, const std::filesystem::path &file);

} // namespace bough::recording

#endif
