// Keeps marks from changing the shape of the optimized code.

#ifndef BOUGH_PASS_COST_MOVEMARKS_H
#define BOUGH_PASS_COST_MOVEMARKS_H

#include "llvm/IR/PassManager.h"

namespace bough {

/// Moves marks out of the blocks that the plain build would merge or drop. It
/// runs again and again as the optimizer goes along. A block that holds a mark
/// cannot be removed, and the extra block would change which loops are rotated
/// and which calls are inlined, in ways that cannot be undone later. The counts
/// stay the same.
struct MoveMarksPass : llvm::PassInfoMixin<MoveMarksPass> {
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

} // namespace bough

#endif
