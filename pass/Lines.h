// What --bough-mode=lines adds to the marks.

#ifndef BOUGH_PASS_LINES_H
#define BOUGH_PASS_LINES_H

#include "pass/Marks.h"

#include "llvm/IR/PassManager.h"

namespace bough {

/// Marks each stretch of a block that stands on one line, and returns the
/// marks. A line has run as often as the most frequent of its stretches.
llvm::SmallVector<Mark> markLines(llvm::Function &function);

/// Counts the lines that follow a call in tail position before it, so that it
/// can still become a jump. They are then counted even if the call does not
/// return.
void countBeforeTailCalls(llvm::Function &function,
                          llvm::FunctionAnalysisManager &analyses);

/// The class of operation that `instruction` is counted in, if any.
std::optional<abi::Count> operationOf(const llvm::Instruction &instruction);

} // namespace bough

#endif
