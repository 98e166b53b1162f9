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

/// Returns the cost of each function, which includes that of its loops and
/// regions. The rows of those loops and regions are zero.
Column<FrameId, Cost> functionCosts(const Profile &profile, MetricId metric);

/// Returns the cost of each frame, treating loops and regions as frames in
/// their own right. For them, `calls` is how often they were reached.
Column<FrameId, Cost> frameCosts(const Profile &profile, MetricId metric);

/// Returns the cost of each group of functions, such as a file or a module.
/// `groupOf` names the group of a function.
std::map<std::string, Cost>
groupCosts(const Profile &profile, MetricId metric,
           const std::function<std::string(const Frame &)> &groupOf);

/// Returns the `count` contexts of greatest inclusive cost, in pre-order. The
/// ancestors of each are among them.
std::vector<ContextId> heaviestContexts(const Profile &profile, MetricId metric,
                                        std::size_t count);

/// Returns the path that starts at the top and always goes on to the heaviest
/// child. It ends at a context whose self cost is greater than that child's
/// inclusive cost.
std::vector<ContextId> hotPath(const Profile &profile, MetricId metric);

} // namespace bough
#pragma GCC visibility pop

#endif
