#ifndef BOUGH_IMPORT_PERFDATA_H
#define BOUGH_IMPORT_PERFDATA_H

#include <filesystem>

namespace bough {

/// With --threads or --kcore, `perf record` writes a folder. This file in it
/// has the header, and `perf script` reads the whole folder through it.
inline constexpr char PerfFolderHead[] = "data";

bool isPerfFolder(const std::filesystem::path &path);

} // namespace bough

#endif
