#ifndef BOUGH_CHECK_H
#define BOUGH_CHECK_H

#include "bough/Diff.h"

#pragma GCC visibility push(default)
namespace bough {

/// A count fails if it grows by more than both of these.
struct Tolerance {
  double threshold = 0.05;
  Value floor = 100;
};

/// A figure of one context that grew.
struct Increase {
  ContextId context;
  std::string metric;
  Delta delta;
  /// Whether `delta` is the sum over the subtree, in which no single context
  /// grew enough to fail.
  bool inclusive = false;
};

struct Regression {
  /// Where the growth begins. On its own it may lie below the floor.
  Increase cause;
  /// The greatest failure that follows from it elsewhere. Its context is none
  /// if there is no such failure.
  Increase effect;
};

/// The metrics that both profiles describe as checked, such as calls,
/// iterations and allocations. Unlike time, they are the same whenever a
/// program does the same work.
std::vector<std::string> exactMetrics(const Diff &diff);

/// Throws unless a profile can pass or fail a check: it must hold something,
/// every run must have reached its end, and no process may be missing.
void requireComplete(const Profile &profile);

/// The places where `metrics` grew beyond `tolerance`, the greatest first. What
/// grew only in step with its caller or loop is put down to that, and work that
/// only moved into a new function has not grown. Throws if the
/// runs ended with different statuses, as one then did other work.
std::vector<Regression> check(const Diff &diff,
                              std::span<const std::string> metrics,
                              const Tolerance &tolerance = {});

/// Only what a check looks at by default: no threads, times, hosts or samples.
/// Repeated runs stay apart if their work differs, as they then tell how much
/// it varies. Equal work gives an equal baseline. Throws if there are no exact
/// metrics.
Profile makeBaseline(const Profile &profile);
/// Keeps `metric` too, if it is exact.
Profile makeBaseline(const Profile &profile, std::string_view metric);

} // namespace bough
#pragma GCC visibility pop

#endif
