#ifndef BOUGH_COMPARE_EDITSCRIPT_H
#define BOUGH_COMPARE_EDITSCRIPT_H

#include "bough/Diff.h"

namespace bough {

/// A context of the earlier tree and what it becomes in the later one. A
/// deletion has no second, and an insertion no first.
using ContextPair = std::pair<ContextId, ContextId>;

/// The fewest insertions, deletions and renamings of single contexts that turn
/// the earlier tree of `diff` into the later one, in pre-order. Siblings keep
/// the order of their frames. Throws if the trees are too large for this.
std::vector<ContextPair> editScript(const Diff &diff);

} // namespace bough

#endif
