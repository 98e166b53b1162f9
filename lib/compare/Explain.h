#ifndef BOUGH_COMPARE_EXPLAIN_H
#define BOUGH_COMPARE_EXPLAIN_H

#include "bough/Explanation.h"

namespace bough {

/// Explains the change of the subtrees at `tops`, which must be in pre-order
/// and must not overlap. A place that changed by less than `least` is counted
/// in Explanation::rest.
Explanation explain(const Diff &diff, const Diff::Measure &measure,
                    std::span<const ContextId> tops, Value least);

/// Explains the change of the whole tree, down to 0.05% of its total.
Explanation explain(const Diff &diff, const Diff::Measure &measure);

} // namespace bough

#endif
