// Waits and locks. A `kind` is such as "mutex", "join" or "sleep", and an
// `object` is the name of a variable, an address, or a joined thread's id.

#ifndef BOUGH_SIDEDATA_LOCKS_H
#define BOUGH_SIDEDATA_LOCKS_H

#include "sidedata/Codec.h"

namespace bough::side {

struct Awaited {
  std::string kind, object;
  auto fields() { return std::tie(kind, object); }
};

/// The weight is the number of waits that have begun.
struct WaitCount : Awaited {
  static constexpr Kind Rules{.name = "bough.wait-count"};
};

/// The weight is the nanoseconds that those waits took.
struct WaitTime : Awaited {
  static constexpr Kind Rules{.name = "bough.wait-time"};
};

/// A wait that was under way at the snapshot keeps only what came after that.
Subtraction clipPastWaits;

/// One of a thread's last long waits. It is on the thread's first context.
struct PastWait {
  static constexpr Kind Rules{.name = "bough.past-wait",
                              .subtract = clipPastWaits};
  std::string kind;
  Value start = 0; ///< In nanoseconds since the Unix epoch.
  Value nanos = 0;
  auto fields() { return std::tie(kind, start, nanos); }
};

/// `wanted` was asked for while `held` was held. The weight is how often.
struct LockOrder {
  static constexpr Kind Rules{.name = "bough.lock-order"};
  Value process = 0;
  std::string held, wanted;
  std::string gate; ///< A further lock that was held each time, if any.
  auto fields() { return std::tie(process, held, wanted, gate); }
};

/// What a thread is doing with a lock at the moment of the profile.
struct LockUse {
  Value process = 0, thread = 0;
  std::string kind, object;
  auto fields() { return std::tie(process, thread, kind, object); }
};

struct Holding : LockUse {
  static constexpr Kind Rules{.name = "bough.holds", .subtract = keepLater};
};

struct Awaiting : LockUse {
  static constexpr Kind Rules{.name = "bough.awaits", .subtract = keepLater};
  Value nanos = 0; ///< For how long, if that is known.
  auto fields() { return std::tie(process, thread, kind, object, nanos); }
};

} // namespace bough::side

#endif
