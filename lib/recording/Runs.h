// Recordings as files, and how the processes that wrote them belong together.

#ifndef BOUGH_RECORDING_RUNS_H
#define BOUGH_RECORDING_RUNS_H

#include "bough/Metadata.h"
#include "recording/Image.h"

#include <filesystem>

namespace bough::recording {

/// Reads a recording without the room that it keeps for growth. It is copied
/// and not mapped, so that it stands still while it is being checked.
std::string readUsedPart(const std::filesystem::path &file,
                         size_t mostBytes = SIZE_MAX);

Run describeRun(std::vector<Process> processes,
                std::set<std::string> &warnings);

} // namespace bough::recording

#endif
