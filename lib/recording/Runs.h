// Recordings as files, and how the processes that wrote them belong together.

#ifndef BOUGH_RECORDING_RUNS_H
#define BOUGH_RECORDING_RUNS_H

#include "bough/Metadata.h"
#include "recording/Image.h"

#include <filesystem>
#include <functional>

namespace bough::recording {

/// Reads the used part of a recording, without the room that it keeps for
/// growth. The file is copied rather than mapped, so that a running process
/// cannot change it while it is being checked.
std::string readUsedPart(const std::filesystem::path &file,
                         size_t mostBytes = SIZE_MAX);

/// Whether `process` is alive on this host and has mapped a recording whose
/// path `isWanted`. Another user's process cannot be looked into, and is
/// believed to have one as long as it exists.
bool mapsRecording(
    const Process &process,
    const std::function<bool(const std::string &path)> &isWanted);

/// Describes the run that `processes` were part of, and warns of those that did
/// not reach their end.
Run describeRun(std::vector<Process> processes,
                std::set<std::string> &warnings);

} // namespace bough::recording

#endif
