// Counts the entries to a loop that are made by a computed `goto`.
//
// Clang sends all computed `goto`s of a function through one block at its end,
// which seems to reach every label whose address is taken. The edges out of
// that block cannot be split, so no mark can be put on them. Instead, a phi
// remembers where control came from, and the mark is conditional on that.

#ifndef BOUGH_PASS_COMPUTEDGOTOS_H
#define BOUGH_PASS_COMPUTEDGOTOS_H

#include "pass/Marks.h"
#include "pass/SourceLoops.h"

namespace bough {

/// Counts `mark` whenever a computed `goto` leads into `loop` from outside it.
void markComputedEntries(const SourceLoop &loop, Mark mark);

} // namespace bough

#endif
