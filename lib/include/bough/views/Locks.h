#ifndef BOUGH_VIEWS_LOCKS_H
#define BOUGH_VIEWS_LOCKS_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct Locks : View {
  /// The waits for one object. All joins form one row, and so do all I/O and
  /// all sleeps. A wait that has not ended counts with its time so far. In an
  /// interval, a wait that began before it adds to `nanos` but not to `waits`.
  struct Contention {
    std::string kind, object;
    Value waits = 0, nanos = 0;
    /// Where the nanoseconds were spent, the most first.
    std::vector<std::pair<ContextId, Value>> contexts;

    bool isLock() const { return kind == "mutex" || kind.ends_with(" lock"); }
  };

  /// In `context`, `wanted` was asked for while `held` was held.
  struct Step {
    std::string held, wanted;
    ContextId context;
  };

  /// A thread that is waiting at the moment of the profile.
  struct Blocked {
    Value process = 0, thread = 0;
    std::string kind, object;
    ContextId context;
    Value holder = 0; ///< The thread that it waits for, if that is known.
    /// The context in which the holder took the lock.
    ContextId holderContext;
    Value nanos = 0; ///< How long it has waited, if that is known.
  };

  /// The longest first.
  std::vector<Contention> contention;
  /// The orders of locking that could deadlock. For each set of locks that are
  /// taken in conflicting orders this has one shortest cycle, unless some
  /// further lock was held at all of its steps.
  std::vector<std::vector<Step>> cycles;
  /// The threads that are deadlocked. Each waits for the next in its list.
  std::vector<std::vector<Blocked>> deadlocks;
  /// The threads that wait and are in no deadlock.
  std::vector<Blocked> waiting;
};

/// Who waits, and for whom? It needs a run with `--with locks`.
Locks locks(const Profile &profile, const Selection &selection = {});

void writeJson(std::ostream &out, const Locks &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
