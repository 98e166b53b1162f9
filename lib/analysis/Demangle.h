#ifndef BOUGH_ANALYSIS_DEMANGLE_H
#define BOUGH_ANALYSIS_DEMANGLE_H

#include <string>

namespace bough {

/// Returns `name` demangled, or unchanged if it is not a mangled name.
std::string demangle(const std::string &name);

} // namespace bough

#endif
