// The lines from which a context was called. The rows are on the callee.

#ifndef BOUGH_SIDEDATA_CALLSITES_H
#define BOUGH_SIDEDATA_CALLSITES_H

#include "sidedata/Codec.h"

namespace bough::side {

/// The weight is how many calls came from a line, or what those calls cost. A
/// context that can be called from one line only needs no rows of cost.
struct CallingLine {
  static constexpr Kind Rules{
      .name = "bough.call-site", .hidden = Kind::Drop, .pruned = Kind::Drop};
  std::string file;
  std::uint32_t line = 0;
  /// The metric of an inclusive cost; empty for the number of calls.
  std::string metric;
  /// The function that made the calls, if recursion has folded them here.
  std::string foldedFrom;
  auto fields() { return std::tie(file, line, metric, foldedFrom); }
};

} // namespace bough::side

#endif
