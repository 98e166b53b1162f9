// The transformations that `#pragma clang loop`, `#pragma unroll` and
// `#pragma omp simd` ask for. LLVM warns of each one that it cannot make.

#ifndef BOUGH_PASS_LOOPREQUESTS_H
#define BOUGH_PASS_LOOPREQUESTS_H

#include "llvm/IR/PassManager.h"

namespace bough {

bool hasLoopRequests(const llvm::Function &function);

/// Moves the marks of a function that has requests out of the branches that the
/// plain build turns into selects. The optimizer would otherwise rearrange
/// those branches in ways that the vectorizer cannot follow.
struct ServeLoopRequestsPass : llvm::PassInfoMixin<ServeLoopRequestsPass> {
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

/// Takes back the requests that counting will defeat, of loops that still hold
/// an increment or a call. This is for code that the linker will optimize,
/// where no plugin can keep it from warning of them.
void withdrawLoopRequests(llvm::Function &function);

} // namespace bough

#endif
