#ifndef BOUGH_VIEWS_CALLSITES_H
#define BOUGH_VIEWS_CALLSITES_H

#include "bough/Profile.h"

#pragma GCC visibility push(default)
namespace bough::views {

/// The part of an edge of the call graph that one line of source accounts for.
struct CallSite {
  /// The file is empty and the line is 0 for the calls whose line is not known.
  std::string file;
  std::uint32_t line = 0;
  Value calls = 0;
  /// The inclusive cost of those calls.
  Value cost = 0;
  /// Whether the cost is a share of the edge's and was not measured, as when a
  /// filter has taken away some of what lies under the calls.
  bool estimated = false;
};

/// The call sites of each edge, by its caller and callee, with the heaviest
/// site first. The sites of an edge add up to its calls and its cost. An edge
/// of which no line is known has no entry.
using CallSites = std::map<std::pair<FrameId, FrameId>, std::vector<CallSite>>;

/// From which lines is each function called, and what do those calls cost?
CallSites callSites(const Profile &profile, MetricId metric);

} // namespace bough::views
#pragma GCC visibility pop

#endif
