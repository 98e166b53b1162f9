// Tells the optimizer that instrumented functions write to memory.

#ifndef BOUGH_PASS_EFFECTS_H
#define BOUGH_PASS_EFFECTS_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/ModRef.h"

namespace bough {

/// Whether the function is known to live in an uninstrumented system library.
bool isLibraryFunction(llvm::Function &function,
                       llvm::FunctionAnalysisManager &analyses);

/// Adds `effects` to the memory effects of every function and call that may be
/// instrumented, in this module or in another. Otherwise the optimizer would
/// merge or drop calls of a function that is declared `const` or `pure`, and
/// their counts would be lost.
void addEffects(llvm::Module &module, llvm::ModuleAnalysisManager &analyses,
                llvm::MemoryEffects effects);

inline llvm::FunctionAnalysisManager &
functionAnalyses(llvm::Module &module, llvm::ModuleAnalysisManager &analyses) {
  return analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module)
      .getManager();
}

} // namespace bough

#endif
