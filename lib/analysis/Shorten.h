#ifndef BOUGH_ANALYSIS_SHORTEN_H
#define BOUGH_ANALYSIS_SHORTEN_H

#include <string>
#include <string_view>

namespace bough {

/// `name` demangled, or as it is if it is not mangled.
std::string demangle(const std::string &name);

/// What shorten() keeps besides the qualified name.
struct NameDetail {
  bool parameters = false;
  /// How many levels of template arguments.
  unsigned templateDepth = 0;
};

/// Shortens a demangled C++ name. What cannot be parsed as one is left alone.
std::string shorten(std::string_view name, NameDetail detail = {});

} // namespace bough

#endif
