// The ways in which threads are found to work together. Threads are numbered in
// order of creation, from the main thread's 0.

#ifndef BOUGH_PARALLELISM_H
#define BOUGH_PARALLELISM_H

#include "bough/Profile.h"

#include <optional>

#pragma GCC visibility push(default)
namespace bough::sharing {

inline constexpr std::string_view Unknown = "unknown";

/// What the classifier makes of some traffic.
struct Verdict {
  std::string_view pattern = Unknown;
  /// The likeliest, even if it is too unlikely to be named; or else empty.
  std::string_view closest;
  double confidence = 0; ///< In `closest`, from 0 to 1.
  /// A sentence: what speaks for the pattern, or why none is named.
  std::string evidence;
};

struct Stage {
  std::vector<unsigned> threads;
  Value bytesToNext = 0;
  Value cpuNanos = 0; ///< Of its threads together.

  double nanosPerThread() const { return double(cpuNanos) / threads.size(); }
};

struct Pipeline {
  std::vector<Stage> stages;
  /// Of the bytes among its threads, those that go to a later stage.
  double forwardShare = 0;

  /// The stage with the most CPU time for each thread; none if a stage's time
  /// is not known, and then the next two mean nothing.
  std::optional<std::size_t> bottleneck;
  /// The CPU time of the mean thread over that of one in the bottleneck.
  double balance = 1;
  /// What spreading the work evenly over the same threads could give.
  double speedUp() const { return 1 / balance; }
};

struct Worker {
  unsigned thread;
  Value bytesOut, bytesBack; ///< From and to the master.
};

struct MasterWorker {
  unsigned master = 0;
  std::vector<Worker> workers;
  Value bytesOut = 0, bytesBack = 0;
  /// The bytes of the mean worker over those of the busiest.
  double balance = 1;
};

struct LoopPattern {
  FrameId loop;
  Value bytes = 0; ///< Inclusive, over all its contexts.
  Verdict verdict;
};

/// A function or a loop that has one pattern throughout.
struct Phase {
  FrameId frame;
  Value bytes = 0; ///< Inclusive, over all its contexts.
  double work = 0; ///< Its share of the program's arithmetic, if that is known.
  Verdict verdict;
};

/// All that is found of one program.
struct Findings {
  Verdict program;
  /// Each of these two is there if, and only if, its pattern is the closest.
  std::optional<Pipeline> pipeline;
  std::optional<MasterWorker> masterWorker;
  /// Those with a twentieth of the traffic or more, heaviest first.
  std::vector<LoopPattern> loops;
  /// Is empty unless they differ in their patterns. The heaviest come first.
  std::vector<Phase> phases;
  /// Whether the traffic lacks the shape of a pipeline and that of a master.
  /// Other patterns may have such a shape too.
  bool isUnstructured = false;
};

} // namespace bough::sharing
#pragma GCC visibility pop

#endif
