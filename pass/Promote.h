#ifndef BOUGH_PASS_PROMOTE_H
#define BOUGH_PASS_PROMOTE_H

#include "llvm/IR/PassManager.h"

namespace bough {

/// Counts in a register through each innermost loop that makes no call, and
/// adds the sum on the way out. The loop can then be vectorized, turned into
/// `memset` or deleted as usual. A process that dies in it loses that one sum.
void promoteCounters(llvm::Function &function,
                     llvm::FunctionAnalysisManager &analyses);

} // namespace bough

#endif
