// Chooses where to count, so that the counts of all marks follow from few
// increments.
//
// Execution is a flow through the CFG that is conserved everywhere, except that
// a call may not return, or return twice, and a loop may not end. So marks that
// always run together share a counter, and the likely side of a branch needs
// none: it is what went in, less what took the other sides.
//
// No mark is derived from code that follows it. A thread that is stopped
// between two counters has then been counted ahead, never behind.

#ifndef BOUGH_PASS_FLOW_H
#define BOUGH_PASS_FLOW_H

#include "pass/Marks.h"

#include "llvm/IR/PassManager.h"

namespace bough {

struct PlannedCounter {
  llvm::Instruction *before;
  llvm::SmallVector<Share> shares;
};

/// `markFor` tells what an instruction counts as. May split edges. `isCounter`
/// picks the places that are counted already; a planned counter `before` one of
/// those is that counter.
std::vector<PlannedCounter> planCounters(
    llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
    llvm::function_ref<std::optional<Mark>(const llvm::Instruction &)> markFor,
    llvm::function_ref<bool(const llvm::Instruction &)> isCounter = nullptr);

} // namespace bough

#endif
