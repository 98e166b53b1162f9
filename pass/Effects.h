#ifndef BOUGH_PASS_EFFECTS_H
#define BOUGH_PASS_EFFECTS_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/ModRef.h"

namespace bough {

/// Whether the function is known to live in an uninstrumented system library.
bool isLibraryFunction(llvm::Function &function,
                       llvm::FunctionAnalysisManager &analyses);

/// Admits `effects` of every function and call that may count, in this module
/// or another. The optimizer would merge or drop calls declared `const` or
/// `pure`.
void addEffects(llvm::Module &module, llvm::ModuleAnalysisManager &analyses,
                llvm::MemoryEffects effects);

inline llvm::FunctionAnalysisManager &
functionAnalyses(llvm::Module &module, llvm::ModuleAnalysisManager &analyses) {
  return analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module)
      .getManager();
}

} // namespace bough

#endif
