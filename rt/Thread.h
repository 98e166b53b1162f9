// The runtime's state for each thread, and what happens when one starts or
// ends.

#ifndef BOUGH_RT_THREAD_H
#define BOUGH_RT_THREAD_H

#include "abi/Measures.h"
#include "rt/Chunks.h"
#include "rt/MeasureState.h"
#include "rt/Memory.h"
#include "rt/Sampler.h"
#include "rt/Table.h"

namespace bough::rt {

struct Hosts;

/// What it takes to make contexts and blocks.
struct Workspace {
  Table callees;  ///< (slot, key) to block, where a slot has several callees.
  Table contexts; ///< (context or recursion, frame) to context.
  Table cycles;   ///< A frame to its cycle, and (context, cycle) to recursion.
  Table blocks;   ///< (context and flags, key) to block.
  Arena arena;
  BlockRoom room;
};

/// What one thread owns, so that counting needs no atomics. It is never freed:
/// late destructors still run on it, and a fiber may still hold its blocks.
struct Thread {
  /// A thread normally makes its blocks in `usual`. It does not block signals
  /// for that, which would take two system calls, but only claims the
  /// workspace. A signal handler that finds it claimed blocks signals and works
  /// in `spare`. If a handler jumps out of a claim, `usual` may be half
  /// changed, and the thread keeps to `spare` for good. Both may then hold a
  /// block for the same context, and readers add those up.
  Workspace usual, spare;
  const void *claimant = nullptr; ///< The stack frame that works in `usual`.
  bool claimAbandoned = false;

  Table samples;  ///< Finds the entries of abi/Samples.h.
  Table measures; ///< `MeasureKey` to record.
  Arena arena;
  abi::ThreadRecord *record = nullptr;

  uint32_t tag = 0; ///< See rt/Tags.h.
  /// A value that is mixed into the keys of `callees`, so that each tag has
  /// entries of its own there.
  uint64_t calleeSalt = 0;
  Hosts *hosts = nullptr; ///< Null until the thread sets a tag.

  int tid = 0;
  Sampling sampling;
  uint64_t cpuClock = 0; ///< The thread's clock when it was last accounted for.

  /// For --bough-mode=timed: the tick count at the last probe, and the clock.
  uint64_t probedAt = 0, timedNanos = 0;
  abi::TraceRecord *trace = nullptr;

  HeapUse heapUse = {};
  LockUser lockUser = {};

  struct Event {
    long file;
    uint64_t id, count;
  } events[abi::EventCount] = {};

  uint64_t firstKey = 0; ///< Of the first function it ran.
  /// Once this thread has ended, a new one with the same `firstKey` takes the
  /// state over, and the two are summed.
  bool pooled = false;
  int destructorRounds = 0;
  Thread *nextIdle = nullptr;
  Thread *older = nullptr; ///< Links all threads.

  bool claimWorkspace(const void *frame) {
    const void *none = nullptr;
    if (__atomic_compare_exchange_n(&claimant, &none, frame, false,
                                    __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
      return true;
    claimAbandoned |= !isWorkspaceInUse(frame);
    return false;
  }
  void releaseWorkspace() {
    claimAbandoned = false;
    storeRelease<const void *>(claimant, nullptr);
  }
  /// Whether the claim is held by a caller of `frame`, and so was interrupted
  /// and not abandoned. Stacks grow downward, so such a caller has a higher
  /// address. This can only be a guess if the two frames are on different
  /// stacks.
  bool isWorkspaceInUse(const void *frame) const {
    return frame < claimant && !claimAbandoned;
  }

  /// Brings the record up to date, and returns the CPU time since it last was.
  uint64_t account();
};

/// Null until the thread first runs instrumented code.
extern thread_local constinit Thread *self asm("__bough_self");

/// Sets `self`, unless there is no room. Needs signals blocked.
Thread *startThread(uint64_t firstKey);

/// Notes what the threads that still run are called by now.
void readThreadNames();
/// `handle` is a `pthread_t`. Needs signals blocked.
void noteThreadName(uint64_t handle, const char *name);

/// Needs signals blocked.
void stopSamplingAllThreads();

/// Arranges for the runtime to hear of threads that end.
void watchThreads();

/// A forked child has none of its parent's timers, and may reuse their IDs and
/// their pages.
void forgetTimersAfterFork();

/// In a forked child, where only the calling thread lives on. `forking` is what
/// that was in the parent, or null.
void restartThreadsAfterFork(Thread *forking);

} // namespace bough::rt

#endif
