// What our writer of Callgrind's format tells our reader.

#ifndef BOUGH_FORMATS_CALLGRINDMARKS_H
#define BOUGH_FORMATS_CALLGRINDMARKS_H

#include <string_view>

namespace bough {

/// The `desc:` of a file whose `calls=` lines are not counts.
inline constexpr std::string_view UncountedCalls = "Calls: not counted";

} // namespace bough

#endif
