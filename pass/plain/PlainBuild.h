// Some of what Clang does depends on the exact shape of the optimized code:
// whether a profile for PGO fits, whether a loop can be vectorized on request,
// how large a frame is, and whether a call that must not remain is removed.
// Marks and counters change that shape. So a module to which any of this
// matters is first optimized once without them, and Clang gets its answers from
// that copy.

#ifndef BOUGH_PASS_PLAIN_PLAINBUILD_H
#define BOUGH_PASS_PLAIN_PLAINBUILD_H

#include "pass/plain/Pipeline.h"

#include <memory>

namespace bough {

/// Runs at the very start of the pipeline.
struct PlainBuildPass : llvm::PassInfoMixin<PlainBuildPass> {
  explicit PlainBuildPass(std::shared_ptr<Pipeline> pipeline)
      : pipeline(std::move(pipeline)) {}
  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }

  std::shared_ptr<Pipeline> pipeline;
};

} // namespace bough

#endif
