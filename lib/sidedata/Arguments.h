// The values that calls were given. Like durations, they are those of one
// frame's calls, so a caller or a placeholder cannot inherit them.

#ifndef BOUGH_SIDEDATA_ARGUMENTS_H
#define BOUGH_SIDEDATA_ARGUMENTS_H

#include "sidedata/Codec.h"

namespace bough::side {

struct Argument {
  Value index = 0; ///< Among the function's parameters, from 0.
  /// As the tracer printed it.
  std::string value;
  /// Whether this stands for all the values that were not kept.
  bool pooled = false;
  auto fields() { return std::tie(index, value, pooled); }
};

/// The weight is the number of calls that had this value and have returned.
struct ArgumentCalls : Argument {
  static constexpr Kind Rules{.name = "bough.argument-calls",
                              .hidden = Kind::Drop,
                              .pruned = Kind::Drop};
};

/// The weight is the nanoseconds that those calls took.
struct ArgumentTime : Argument {
  static constexpr Kind Rules{.name = "bough.argument-time",
                              .hidden = Kind::Drop,
                              .pruned = Kind::Drop};
};

} // namespace bough::side

#endif
