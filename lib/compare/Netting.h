#ifndef BOUGH_COMPARE_NETTING_H
#define BOUGH_COMPARE_NETTING_H

#include "compare/Skeleton.h"

namespace bough {

/// The self values of a diff's contexts, after the work that only moved has
/// been counted at its new place on both sides.
///
/// Beyond the moves of whole subtrees that the Diff knows, a new context takes
/// over what others at its joint of the Skeleton have lost. So a loop that went
/// into a new function, or a call that now goes through one, is compared with
/// its former self. The calls of that new function are then no new work either.
class Netting {
public:
  explicit Netting(const Diff &diff);

  /// Returns the netted self values. For `calls`, the value of a loop is how
  /// often it was reached.
  Column<ContextId, Delta> selfValues(const Metric &metric) const;

private:
  void takeOver(Column<ContextId, Delta> &values, bool byFunction) const;
  void takeOverInGraph(Column<ContextId, Delta> &values,
                       const Metric &metric) const;
  void excuseWrappers(Column<ContextId, Delta> &calls) const;

  const Diff &Difference;
  const Profile &Tree;
  const Skeleton Bones;
};

} // namespace bough

#endif
