// Reads the files that instrumented programs write; abi/Recording.h defines
// them. A file may be read while its process still runs.

#ifndef BOUGH_RECORDING_RECORDING_H
#define BOUGH_RECORDING_RECORDING_H

#include "bough/Profile.h"

#include <filesystem>

namespace bough {

bool isRecording(std::string_view head);

/// Reads one process image as one run. Errors name the file as `name`.
Profile readRecording(std::string_view bytes, const std::string &name);

/// Puts the recordings of each process tree together, the oldest run first. A
/// file that cannot be read joins the run in whose time it was written, and
/// forms one of its own only if there is no other.
std::vector<std::vector<std::filesystem::path>>
groupIntoRuns(std::vector<std::filesystem::path> files);

/// Reads process images as one run, which is named for the oldest of them.
/// Those that cannot be read are left out with a warning, unless none can.
Profile readRun(std::span<const std::filesystem::path> files);

} // namespace bough

#endif
