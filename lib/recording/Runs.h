// Recordings as files, and how the processes that wrote them belong together.

#ifndef BOUGH_RECORDING_RUNS_H
#define BOUGH_RECORDING_RUNS_H

#include "bough/Metadata.h"
#include "recording/Image.h"

#include <filesystem>

namespace bough::recording {

/// Reads the used part of a recording, without the room that it keeps for
/// growth. The file is copied rather than mapped, so that a running process
/// cannot change it while it is being checked.
std::string readUsedPart(const std::filesystem::path &file,
                         size_t mostBytes = SIZE_MAX);

Run describeRun(std::vector<Process> processes,
                std::set<std::string> &warnings);

} // namespace bough::recording

#endif
