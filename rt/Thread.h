#ifndef BOUGH_RT_THREAD_H
#define BOUGH_RT_THREAD_H

#include "abi/Measures.h"
#include "rt/Memory.h"
#include "rt/Sampler.h"
#include "rt/Table.h"

namespace bough::rt {

/// What one thread owns, so that counting needs no atomics. It is never freed:
/// late destructors still run on it, and a fiber may still hold its blocks.
struct Thread {
  Table callees;  ///< (slot, key) to block, where a slot has several callees.
  Table contexts; ///< (context, frame) to context.
  Table blocks;   ///< (context and flags, key) to block.
  Table samples;  ///< Finds the entries of abi/Samples.h.
  Table measures; ///< `MeasureKey` to record.
  Arena arena;
  abi::ThreadRecord *record = nullptr;

  /// The unused part of the newest chunk, as offsets.
  size_t chunkNext = 0, chunkEnd = 0;
  size_t chunkBytes = 0;

  int tid = 0;
  Sampling sampling;
  uint64_t cpuClock = 0; ///< The thread's clock when it was last accounted for.

  /// For --bough-mode=timed: the tick count at the last probe, and the clock.
  uint64_t probedAt = 0, timedNanos = 0;
  abi::TraceRecord *trace = nullptr;

  struct Event {
    long file;
    uint64_t id, count;
  } events[abi::EventCount] = {};

  uint64_t firstKey = 0; ///< Of the first function it ran.
  bool pooled = false;   ///< Passes to a like thread when this one has ended.
  int destructorRounds = 0;
  Thread *nextIdle = nullptr;
  Thread *older = nullptr; ///< Links all threads.

  /// Returns zeroed room in the recording, or null.
  void *takeRoom(size_t bytes);

  /// Brings the record up to date, and returns the CPU time since it last was.
  uint64_t account();
};

/// Null until the thread first runs instrumented code.
extern thread_local constinit Thread *self;

/// Sets `self`, unless there is no room. Needs signals blocked.
Thread *startThread(uint64_t firstKey);

/// Notes what the threads that still run are called by now.
void readThreadNames();
/// `handle` is a `pthread_t`. Needs signals blocked.
void noteThreadName(uint64_t handle, const char *name);

/// Arranges for the runtime to hear of threads that end.
void watchThreads();

/// In a forked child, where only the calling thread lives on.
void restartThreadsAfterFork();

} // namespace bough::rt

#endif
