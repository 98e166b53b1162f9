#ifndef BOUGH_MEASURE_LOCKS_H
#define BOUGH_MEASURE_LOCKS_H

#include "bough/Profile.h"

namespace bough {

/// The waits for one object; or all joins, all I/O or all sleeps.
struct Contention {
  std::string kind, object;
  Value waits = 0, nanos = 0;
  std::vector<std::pair<ContextId, Value>> contexts; ///< The longest first.

  bool isLock() const { return kind == "mutex" || kind.ends_with(" lock"); }
};

/// The longest first.
std::vector<Contention> contention(const Profile &profile);

/// In `context`, `wanted` was asked for while `held` was held.
struct LockStep {
  std::string held, wanted;
  ContextId context;
};

/// One shortest cycle for each set of locks that are taken in conflicting
/// orders, unless one further lock guards all of its steps.
std::vector<std::vector<LockStep>> lockOrderCycles(const Profile &profile);

/// A thread that is waiting right now.
struct Blocked {
  Value process = 0, thread = 0;
  std::string kind, object;
  ContextId context;
  Value holder = 0;        ///< The thread that it waits for, if that is known.
  ContextId holderContext; ///< Where that took the lock.
};

struct Standstill {
  /// Each thread of a cycle waits for the next.
  std::vector<std::vector<Blocked>> deadlocks;
  std::vector<Blocked> others;
};

Standstill standstill(const Profile &profile);

} // namespace bough

#endif
