#ifndef BOUGH_CHECK_H
#define BOUGH_CHECK_H

#include "bough/Diff.h"

#pragma GCC visibility push(default)
namespace bough {

/// How much a count may grow. It fails only if it grows both by more than
/// `threshold`, a share of its old value, and by more than `floor`.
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

/// Growth beyond the tolerance, traced back to the place where it begins.
struct Regression {
  /// Where the growth begins. This increase may itself lie below the floor.
  Increase cause;
  /// The greatest failure that follows from it elsewhere. Its context is none
  /// if there is no such failure.
  Increase effect;
};

/// Returns the metrics that both profiles describe as checked, such as calls,
/// iterations and allocations. Unlike time, they are the same whenever a
/// program does the same work.
std::vector<std::string> exactMetrics(const Diff &diff);

/// Throws unless a profile is fit to be checked: it must hold something, every
/// run must have reached its end, and no process may be missing.
void requireComplete(const Profile &profile);

/// Finds the places where `metrics` grew beyond `tolerance`, the greatest
/// first. A count that grew only in step with its caller or loop is put down to
/// that caller or loop. Work that only moved into a new function has not grown.
///
/// Throws if the runs ended with different statuses, since they cannot then
/// have done the same work.
std::vector<Regression> check(const Diff &diff,
                              std::span<const std::string> metrics,
                              const Tolerance &tolerance = {});

/// Reduces a profile to what a check looks at by default. Threads, times, hosts
/// and samples are dropped, so equal work gives an equal baseline. Repeated
/// runs stay apart if their work differs, because they then tell how much it
/// varies. Throws if there are no exact metrics.
Profile makeBaseline(const Profile &profile);

} // namespace bough
#pragma GCC visibility pop

#endif
