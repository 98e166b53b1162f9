#ifndef BOUGH_COMPARE_DIFFFIGURES_H
#define BOUGH_COMPARE_DIFFFIGURES_H

#include "bough/Diff.h"

namespace bough::detail {

/// The figures of a Diff that only the library itself asks for.
struct DiffFigures {
  /// Returns, for each group of contexts, the sum of their inclusive values. No
  /// context of a group may lie below another of the same group.
  static std::vector<Delta>
  sums(const Diff &diff, const Diff::Measure &measure,
       std::span<const std::vector<ContextId>> groups);

  /// Returns how many of each context's calls recursion has folded into it.
  /// What moved is counted at its new place.
  static Column<ContextId, Delta> recursiveCalls(const Diff &diff);
};

} // namespace bough::detail

#endif
