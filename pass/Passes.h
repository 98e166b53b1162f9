// Instrumentation takes three steps, so that the optimizer sees as little of it
// as possible, as late as possible.

#ifndef BOUGH_PASS_PASSES_H
#define BOUGH_PASS_PASSES_H

#include "abi/Descriptor.h"

#include "llvm/IR/PassManager.h"
#include "llvm/Passes/OptimizationLevel.h"

namespace bough {

/// Why the module has to stay as it is. Empty if it can be instrumented.
std::string obstacleToMeasuring(const llvm::Module &module);

/// Before any optimization: marks each entry to a function, loop or region and
/// each start of a loop's body. Marks cost nothing in the optimizer's models,
/// but it cannot drop them, and their debug locations keep the source context.
struct MarkPass : llvm::PassInfoMixin<MarkPass> {
  explicit MarkPass(abi::Mode mode) : mode(mode) {}
  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  abi::Mode mode;
};

/// After inlining and before vectorization: gives marks that always run
/// together one counter, and keeps the counters of simple loops in registers.
struct CountPass : llvm::PassInfoMixin<CountPass> {
  CountPass(abi::Mode mode, bool optimize) : mode(mode), optimize(optimize) {}
  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }

  abi::Mode mode;
  bool optimize;
};

/// After all optimization: makes counters and contexts real, as
/// abi/Descriptor.h describes them.
struct LowerPass : llvm::PassInfoMixin<LowerPass> {
  LowerPass(abi::Mode mode, llvm::OptimizationLevel level)
      : mode(mode), level(level) {}
  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }

  abi::Mode mode;
  llvm::OptimizationLevel level;
};

} // namespace bough

#endif
