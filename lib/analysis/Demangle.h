#ifndef BOUGH_ANALYSIS_DEMANGLE_H
#define BOUGH_ANALYSIS_DEMANGLE_H

#include <string>

namespace bough {

/// `name` demangled, or as it is if it is not mangled.
std::string demangle(const std::string &name);

} // namespace bough

#endif
