// The steps of load(), for those who read runs apart or more than once.

#ifndef BOUGH_IO_FILES_H
#define BOUGH_IO_FILES_H

#include "bough/IO.h"

#include <filesystem>

namespace bough {

/// What is read as one profile: a file, or the recordings of a process tree.
using Files = std::vector<std::filesystem::path>;

/// The runs among files and folders. Throws for a folder that holds none.
std::vector<Files> findRuns(std::span<const std::string> paths);

/// Reads one of them, with its threads.
Profile readFiles(const Files &files, const LoadOptions &options = {});

} // namespace bough

#endif
