// Which threads pass data to which, where, and how much.

#ifndef BOUGH_SHARING_TRAFFIC_H
#define BOUGH_SHARING_TRAFFIC_H

#include "sidedata/Flows.h"

#include <array>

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

  /// Leaves out each flow that is slight beside the heaviest at both its ends.
  Matrix withoutTrickles() const;
  /// The threads with more than a trifle of the mean load.
  std::vector<unsigned> activeThreads(double trifle = 0.02) const;
  /// How far the greatest load lies above the mean of the active threads: 0 if
  /// they are even, 1 if it is twice that.
  double imbalance() const;
};

/// A sparse matrix that keeps the traits of its bytes.
struct Traffic {
  std::map<Flow, Value> flows;
  Value bytes = 0;

  void add(const Traffic &other);
  /// Returns the matrix of the flows that have none of the `Traits` in
  /// `without`.
  Matrix matrix(std::size_t threads, unsigned without = 0) const;
  /// Returns the bytes of the flows that have all the traits in `with`, and
  /// none of those in `without`.
  Value bytesOf(unsigned with, unsigned without) const;
};

/// An amount for each `Motif`.
class ByMotif {
public:
  double &operator[](Motif motif) { return Amounts[unsigned(motif)]; }
  double operator[](Motif motif) const { return Amounts[unsigned(motif)]; }
  ByMotif &operator+=(const ByMotif &other);

  double total() const;
  Motif greatest() const;

private:
  std::array<double, MotifCount> Amounts{};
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

  /// The contexts that have any traffic, in pre-order. Traffic is charged to
  /// the context that reads.
  std::map<ContextId, ContextTraffic> contexts;
  Traffic program;
  std::map<ContextId, ByMotif> work; ///< Each context's own `side::Work`.
  std::vector<Value> cpuNanos;       ///< Of each thread; 0 if it is not known.

  // These three have the heaviest first.
  std::vector<LineTraffic> producers, consumers;
  std::vector<FalseSharing> falseSharing;

  /// If the profile can show no structure of threads, returns a sentence that
  /// says why. Otherwise returns nothing.
  std::string limitation() const;
};

/// Throws unless a run of the profile was in the sharing mode.
void requireSharing(const Profile &profile);

/// `profile` has to have its threads summed.
Sharing analyze(const Profile &profile);

} // namespace bough::sharing

#endif
