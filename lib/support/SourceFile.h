#ifndef BOUGH_SUPPORT_SOURCEFILE_H
#define BOUGH_SUPPORT_SOURCEFILE_H

#include <string>
#include <vector>

namespace bough {

/// The lines of a source file as it is now; none if it cannot be read.
std::vector<std::string> readSourceLines(const std::string &file);

} // namespace bough

#endif
