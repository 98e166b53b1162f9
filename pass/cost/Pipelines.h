// The optimizations that the cost mode runs by itself, to arrive at the code
// that the plain build has.

#ifndef BOUGH_PASS_COST_PIPELINES_H
#define BOUGH_PASS_COST_PIPELINES_H

namespace llvm {
class Module;
class OptimizationLevel;
class TargetMachine;
} // namespace llvm

namespace bough {

struct Build;

/// ThinLTO leaves vectorizing and unrolling to the linker, which comes too late
/// for counting. For such a build this does them now, and returns true.
bool optimizeAheadOfLinker(llvm::Module &module, llvm::TargetMachine &target,
                           llvm::OptimizationLevel level, const Build &build);

/// Runs on the plain copy the optimizations that the increments had blocked.
void catchUp(llvm::Module &copy, llvm::TargetMachine &target);

} // namespace bough

#endif
