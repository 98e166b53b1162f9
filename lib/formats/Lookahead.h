#ifndef BOUGH_FORMATS_LOOKAHEAD_H
#define BOUGH_FORMATS_LOOKAHEAD_H

#include "bough/Source.h"

namespace bough::detail {

/// Lets the library look further into a source than Source::head() does.
struct Lookahead {
  /// How much Source::head() returns.
  static constexpr std::size_t UsualBytes = 1 << 16;

  /// Returns the next `bytes` bytes, or all that is left, without consuming
  /// them.
  static std::string_view head(Source &source, std::size_t bytes);
};

} // namespace bough::detail

#endif
