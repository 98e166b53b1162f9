#ifndef BOUGH_COMPARE_EXPLAIN_H
#define BOUGH_COMPARE_EXPLAIN_H

#include "bough/Explanation.h"

namespace bough {

/// Explains the change of the subtrees at `tops`, which must be in order and
/// apart. A place that changed by less than `least` goes to the rest.
Explanation explain(const Diff &diff, const Diff::Measure &measure,
                    std::span<const ContextId> tops, Value least);

/// The same for the whole tree, down to a twentieth of a percent of it.
Explanation explain(const Diff &diff, const Diff::Measure &measure);

} // namespace bough

#endif
