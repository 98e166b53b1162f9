#ifndef BOUGH_IMPORT_REMARKS_H
#define BOUGH_IMPORT_REMARKS_H

#include <cstdint>
#include <map>
#include <span>
#include <string>

namespace bough {

/// Why the vectorizer left loops alone, by the base name of a file and a line.
using MissedLoops =
    std::map<std::pair<std::string, std::uint32_t>, std::string>;

/// Reads the files of `-fsave-optimization-record`, and folders of them.
MissedLoops readMissedLoops(std::span<const std::string> paths);

} // namespace bough

#endif
