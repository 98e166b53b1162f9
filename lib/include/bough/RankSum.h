#ifndef BOUGH_RANKSUM_H
#define BOUGH_RANKSUM_H

#include "bough/Profile.h"

#pragma GCC visibility push(default)
namespace bough {

/// Sums the ranks of a job in steps, which may be taken on several machines.
/// However the inputs are grouped, the result is the same. It keeps each
/// context's least and greatest value over the ranks, and a run without an MPI
/// rank counts as one.
class RankSum {
public:
  RankSum();
  RankSum(RankSum &&) noexcept;
  RankSum &operator=(RankSum &&) noexcept;
  ~RankSum();

  /// Throws if the two could not be in one sum, for their kind or metrics.
  static void requireSummable(const Profile &a, const Profile &b);

  void add(Profile profile);

  /// The sum so far, for addPacked() in a process of the same release. It is
  /// empty if nothing was added.
  std::string pack() &&;
  void addPacked(std::string_view bytes);

  Profile finish() &&;

private:
  struct State;
  std::unique_ptr<State> Self;
};

} // namespace bough
#pragma GCC visibility pop

#endif
