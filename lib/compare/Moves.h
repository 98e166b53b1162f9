#ifndef BOUGH_COMPARE_MOVES_H
#define BOUGH_COMPARE_MOVES_H

#include "bough/Diff.h"

namespace bough {

struct FoundMoves {
  std::vector<Move> moves;
  /// Each context within a move, and its counterpart.
  std::vector<std::pair<ContextId, ContextId>> carried;
};

/// Pairs removed subtrees with new ones that are the same work. `weight` is the
/// inclusive value of the most exact metric at hand.
FoundMoves findMoves(const Profile &tree,
                     const Column<ContextId, Presence> &presence,
                     const Column<ContextId, Delta> &weight);

} // namespace bough

#endif
