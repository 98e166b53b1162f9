#ifndef BOUGH_COSTS_H
#define BOUGH_COSTS_H

#include "bough/Profile.h"

#include <functional>

#pragma GCC visibility push(default)
namespace bough {

/// What some set of frames costs. A stack on which they occur several times
/// counts once towards `inclusive`.
struct Cost {
  Value self = 0;
  Value inclusive = 0;

  bool operator==(const Cost &) const = default;
};

/// The function that a frame is charged to: its owner, or else itself.
inline FrameId functionOf(const Profile &profile, FrameId frame) {
  FrameId owner = profile.frames()[frame].owner;
  return owner ? owner : frame;
}

/// The cost of each function, with its loops. Those have none of their own.
Column<FrameId, Cost> functionCosts(const Profile &profile, MetricId metric);

/// The cost of each frame, with loops and regions as frames of their own. Their
/// calls are how often they were reached.
Column<FrameId, Cost> frameCosts(const Profile &profile, MetricId metric);

/// The cost of each group of functions, such as a file or a module.
std::map<std::string, Cost>
groupCosts(const Profile &profile, MetricId metric,
           const std::function<std::string(const Frame &)> &groupOf);

/// The `count` contexts of greatest inclusive cost, in pre-order. With each
/// context come its ancestors.
std::vector<ContextId> heaviestContexts(const Profile &profile, MetricId metric,
                                        std::size_t count);

/// From the top, always the heaviest child, until a context's own cost is
/// greater than that child's.
std::vector<ContextId> hotPath(const Profile &profile, MetricId metric);

} // namespace bough
#pragma GCC visibility pop

#endif
