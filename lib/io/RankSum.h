#ifndef BOUGH_IO_RANKSUM_H
#define BOUGH_IO_RANKSUM_H

#include "bough/Profile.h"

namespace bough {

/// Sums the ranks of a job in steps, which may be taken on several machines.
/// However the inputs are grouped, the result is the same. It keeps each
/// context's least and greatest value over the ranks. A run without an MPI rank
/// counts as one rank.
class RankSum {
public:
  RankSum();
  RankSum(RankSum &&) noexcept;
  RankSum &operator=(RankSum &&) noexcept;
  ~RankSum();

  /// Throws if the two profiles cannot be summed, because only one has contexts
  /// or because of their metrics.
  static void requireSummable(const Profile &a, const Profile &b);

  void add(Profile profile);

  /// Returns the sum so far as bytes, which addPacked() can read in a process
  /// of the same release. They are empty if nothing was added.
  std::string pack() &&;
  void addPacked(std::string_view bytes);

  Profile finish() &&;

private:
  struct State;
  std::unique_ptr<State> Self;
};

} // namespace bough

#endif
