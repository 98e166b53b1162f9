// Callgrind spreads one process over several files if it is asked for dumps or
// for --separate-threads. For the output NAME they are NAME[.PART][-THREAD],
// where the last dump has no PART; with threads, NAME itself is left empty.

#ifndef BOUGH_IO_CALLGRINDFILES_H
#define BOUGH_IO_CALLGRINDFILES_H

#include "bough/Profile.h"

#include <filesystem>
#include <functional>

namespace bough {

/// Puts the files of each such process together, and leaves any other file by
/// itself. The empty NAME stands for all the files of its process.
std::vector<std::vector<std::filesystem::path>>
groupCallgrindFiles(std::span<const std::filesystem::path> files);

/// Sums one of those groups to a single run. Warns if the process has further
/// files beside them.
Profile joinCallgrindFiles(
    std::span<const std::filesystem::path> files,
    const std::function<Profile(const std::filesystem::path &)> &read);

} // namespace bough

#endif
