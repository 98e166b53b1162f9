// Costs and counts by line of source.

#ifndef BOUGH_MEASURE_LINES_H
#define BOUGH_MEASURE_LINES_H

#include "bough/Profile.h"

#include <optional>

namespace bough {

struct LineCost {
  Value value = 0;
  /// Nothing if lines were not counted, or if this one has no code.
  std::optional<Value> executions;
};

/// The lines of one function in one file, summed over its contexts.
struct AnnotatedFunction {
  FrameId function;
  std::string file;
  Value value = 0;
  std::map<std::uint32_t, LineCost> lines;
};

/// The greatest value first.
std::vector<AnnotatedFunction> annotate(const Profile &profile,
                                        MetricId metric);

/// A source file as it is now; empty if it cannot be read.
std::vector<std::string> readSourceLines(const std::string &file);

struct FileCoverage {
  struct Function {
    std::string name; ///< Mangled.
    std::uint32_t line;
    Value calls;
  };
  std::vector<Function> functions;
  std::map<std::uint32_t, Value> lines; ///< Each line with code.
};

/// Of all that was built with --bough-mode=lines and loaded, by file.
std::map<std::string, FileCoverage> coverage(const Profile &profile,
                                             bool systemHeaders);

} // namespace bough

#endif
