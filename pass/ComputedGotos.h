// Clang sends all computed `goto`s of a function through one block at its end,
// from which every label whose address is taken seems to be reached. Nothing
// can be put on the edges out of that block.

#ifndef BOUGH_PASS_COMPUTEDGOTOS_H
#define BOUGH_PASS_COMPUTEDGOTOS_H

#include "pass/Marks.h"
#include "pass/SourceLoops.h"

namespace bough {

/// Counts `mark` whenever a computed `goto` leads into `loop` from outside it.
void markComputedEntries(const SourceLoop &loop, Mark mark);

} // namespace bough

#endif
