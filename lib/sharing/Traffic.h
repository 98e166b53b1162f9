// Which threads pass data to which, where, and how much.

#ifndef BOUGH_SHARING_TRAFFIC_H
#define BOUGH_SHARING_TRAFFIC_H

#include "sidedata/Sharing.h"

namespace bough::sharing {

/// Bytes, as `[writer][reader]`.
class Matrix : public std::vector<std::vector<Value>> {
public:
  explicit Matrix(std::size_t threads = 0)
      : vector(threads, std::vector<Value>(threads)) {}

  Value produced(unsigned thread) const;
  Value consumed(unsigned thread) const;
  Value load(unsigned thread) const {
    return produced(thread) + consumed(thread);
  }
  Value total() const;

  /// The threads with more than a trifle of the mean load.
  std::vector<unsigned> activeThreads() const;
  /// How far the greatest load lies above the mean of the active threads: 0 if
  /// they are even, 1 if it is twice that.
  double imbalance() const;
};

/// A sparse matrix that keeps the traits of its bytes.
struct Traffic {
  std::map<Flow, Value> flows;
  Value bytes = 0;
  /// Of all loops in the same part of the program; add() leaves it alone.
  Value iterations = 0;

  void add(const Traffic &other);
  /// Of the flows that have none of the `Traits` in `without`.
  Matrix matrix(std::size_t threads, unsigned without = 0) const;
};

struct ContextTraffic {
  Traffic self, inclusive;
};

struct LineTraffic {
  SourceLine line;
  Value bytes = 0;
};

/// Threads work on different bytes of one cache line, at these two source
/// lines.
struct FalseSharing {
  SourceLine first, second;
  std::set<unsigned> threads;
  Value accesses = 0; ///< Estimated from samples.
};

struct Sharing {
  std::size_t threads = 0; ///< The size of every matrix.
  std::size_t threadsLeftOut = 0;
  bool exact = true;
  Value errorBytes = 0; ///< Of the total, if that is an estimate.

  /// Those with any traffic, in pre-order. It is charged to the one that reads.
  std::map<ContextId, ContextTraffic> contexts;
  Traffic program;
  std::vector<Value> cpuNanos; ///< Of each thread; 0 if it is not known.

  // These three have the heaviest first.
  std::vector<LineTraffic> producers, consumers;
  std::vector<FalseSharing> falseSharing;

  /// Why there is no structure to speak of, as a sentence; or else empty.
  std::string limitation() const;
};

/// Throws unless a run of the profile was in the sharing mode.
void requireSharing(const Profile &profile);

/// `profile` has to have its threads summed.
Sharing analyze(const Profile &profile);

} // namespace bough::sharing

#endif
