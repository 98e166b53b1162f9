#ifndef BOUGH_ANALYSIS_OUTERMOST_H
#define BOUGH_ANALYSIS_OUTERMOST_H

#include "bough/Profile.h"

namespace bough {

/// Tells, during a walk in pre-order, whether a context is the outermost of its
/// group on its stack. Adding up only those counts recursion once.
class Outermost {
public:
  explicit Outermost(const Profile &profile) : Tree(profile) {}

  bool enter(std::size_t group, ContextId context) {
    if (group >= CoveredUntil.size())
      CoveredUntil.resize(2 * group + 1, Root);
    if (context < CoveredUntil[group])
      return false;
    CoveredUntil[group] = Tree.subtreeEnd(context);
    return true;
  }

private:
  const Profile &Tree;
  std::vector<ContextId> CoveredUntil;
};

} // namespace bough

#endif
