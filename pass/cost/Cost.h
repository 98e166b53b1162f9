// What --bough-mode=cost adds: counters from which the runs of every block and
// edge follow, and what each of those would cost in the plain build.

#ifndef BOUGH_PASS_COST_COST_H
#define BOUGH_PASS_COST_COST_H

#include "pass/cost/Build.h"
#include "pass/cost/MachineCode.h"

#include "llvm/Passes/OptimizationLevel.h"

namespace bough {

class DescriptorBuilder;

/// How the cost of one function follows from its counters.
struct CostPlan {
  /// Each unit of `flow` costs `weight` at a place.
  struct Charge {
    FlowId flow;
    const llvm::DILocation *location;
    uint32_t callee;
    double weight;
  };

  std::vector<Derivation> derivations;
  std::vector<Charge> charges;
};

class Costs {
public:
  /// Prices the code of a module that is optimized but not yet lowered, and
  /// inserts the increments that this takes.
  Costs(llvm::Module &module, llvm::FunctionAnalysisManager &analyses,
        llvm::OptimizationLevel level);

  /// Gives the descriptor its cost table. It must have all its slots by now.
  void describe(const llvm::Function &function,
                DescriptorBuilder &descriptor) const;

private:
  Build build;
  llvm::DenseMap<const llvm::Function *, CostPlan> plans;
};

} // namespace bough

#endif
