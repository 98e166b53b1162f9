// Chooses where to count, so that the counts of all marks follow from few
// increments.
//
// Execution is a flow through the CFG that is conserved everywhere, except that
// a call may not return, or return twice, and a loop may not end. So marks that
// always run together share a counter, and the likely side of a branch needs
// none: it is what went in, less what took the other sides.
//
// For example, three marks need only two counters here:
//
//   mark A;                    ++c0;
//   if (rare) mark B;          if (rare) ++c1;     A = c0,  B = c1
//   else      mark C;                              C = c0 - c1
//
// The count of a mark is never derived from code that runs after it. So if a
// thread is stopped between two counters, a mark may have been counted before
// it ran, but none that ran is missing.

#ifndef BOUGH_PASS_FLOW_H
#define BOUGH_PASS_FLOW_H

#include "pass/Marks.h"

#include "llvm/IR/PassManager.h"

namespace bough {

/// A counter that is to be incremented before an instruction, and what it
/// contributes to the count of each mark.
struct PlannedCounter {
  llvm::Instruction *before;
  llvm::SmallVector<Share> shares;
};

/// Plans the counters for a function, and may split edges to make room for
/// them. `markFor` returns the mark that an instruction stands for, if any.
///
/// `isCounter` picks out instructions that count already, so that the plan can
/// reuse them. A planned counter whose `before` is one of those stands for that
/// existing counter, and needs no new increment.
std::vector<PlannedCounter> planCounters(
    llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
    llvm::function_ref<std::optional<Mark>(const llvm::Instruction &)> markFor,
    llvm::function_ref<bool(const llvm::Instruction &)> isCounter = nullptr);

} // namespace bough

#endif
