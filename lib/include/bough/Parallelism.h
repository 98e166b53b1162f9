// The ways in which threads are found to work together. Threads are numbered in
// order of creation, from the main thread's 0.

#ifndef BOUGH_PARALLELISM_H
#define BOUGH_PARALLELISM_H

#include "bough/Profile.h"

#include <optional>

#pragma GCC visibility push(default)
namespace bough::sharing {

/// Stands in for the name of a pattern where none can be named.
inline constexpr std::string_view Unknown = "unknown";

/// What the classifier makes of some traffic.
struct Verdict {
  /// The name of the pattern, such as "pipeline". It is never freed.
  std::string_view pattern = Unknown;
  /// The likeliest pattern, even if it is too unlikely to be named. It is empty
  /// if the traffic could not be judged at all.
  std::string_view closest;
  /// How likely it is that `closest` is right, from 0 to 1.
  double confidence = 0;
  /// A sentence that says what speaks for the pattern, or why none is named.
  std::string evidence;
};

/// The threads that do one step of a pipeline.
struct Stage {
  std::vector<unsigned> threads;
  Value bytesToNext = 0;
  /// The CPU time of all its threads together, or zero if it is not known.
  Value cpuNanos = 0;

  double nanosPerThread() const { return double(cpuNanos) / threads.size(); }
};

struct Pipeline {
  std::vector<Stage> stages;
  /// The share of the bytes among the pipeline's threads that go to a later
  /// stage.
  double forwardShare = 0;

  /// The index of the stage with the most CPU time for each thread. It is none
  /// if the time of some stage is not known, and `balance` and speedUp() then
  /// mean nothing.
  std::optional<std::size_t> bottleneck;
  /// The mean CPU time of a thread, divided by that of a thread in the
  /// bottleneck. It is 1 if the stages are even.
  double balance = 1;
  /// How many times as fast the pipeline could run if its work were shared
  /// evenly among the same threads.
  double speedUp() const { return 1 / balance; }
};

struct Worker {
  unsigned thread;
  /// The bytes that the worker gets from the master, and those that it returns.
  Value bytesOut, bytesBack;
};

/// One thread that hands out work and collects the results.
struct MasterWorker {
  unsigned master = 0;
  std::vector<Worker> workers;
  Value bytesOut = 0, bytesBack = 0;
  /// The mean traffic of a worker, divided by that of the busiest. It is 1 if
  /// the workers are even.
  double balance = 1;
};

/// The pattern of one loop.
struct LoopPattern {
  FrameId loop;
  Value bytes = 0; ///< Inclusive, over all its contexts.
  Verdict verdict;
};

/// A function or a loop that has one pattern throughout.
struct Phase {
  FrameId frame;
  Value bytes = 0; ///< Inclusive, over all its contexts.
  /// Its share of the program's arithmetic, or zero if that is not known.
  double work = 0;
  Verdict verdict;
};

/// All that is found of one program.
struct Findings {
  Verdict program;
  /// The structure of the program. Each of these is there if, and only if, its
  /// pattern is the closest one.
  std::optional<Pipeline> pipeline;
  std::optional<MasterWorker> masterWorker;
  /// The loops that have at least a twentieth of the traffic, the heaviest
  /// first.
  std::vector<LoopPattern> loops;
  /// The phases of the program, the heaviest first. This is empty if they all
  /// have the same pattern.
  std::vector<Phase> phases;
};

} // namespace bough::sharing
#pragma GCC visibility pop

#endif
