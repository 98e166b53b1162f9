// Moves the counters of simple loops into registers. An increment in memory in
// every iteration would keep a loop from being vectorized, replaced or deleted.

#ifndef BOUGH_PASS_PROMOTE_H
#define BOUGH_PASS_PROMOTE_H

#include "abi/Descriptor.h"

#include "llvm/IR/PassManager.h"

namespace bough {

/// Marks the way into and out of each loop that is likely to count in a
/// register and may run for long, so that a reader can tell when a sum is
/// missing.
void markLongLoops(llvm::Function &function,
                   llvm::FunctionAnalysisManager &analyses);

/// Counts in a register through each innermost loop that makes no call and has
/// an end in sight, and adds the sum on the way out. The loop can then be
/// vectorized, turned into `memset` or deleted as usual. A thread that never
/// comes out of it loses that one sum.
void promoteCounters(llvm::Function &function,
                     llvm::FunctionAnalysisManager &analyses, abi::Mode mode);

} // namespace bough

#endif
