// What --bough-mode=lines adds to the marks.

#ifndef BOUGH_PASS_LINES_H
#define BOUGH_PASS_LINES_H

#include "pass/Marks.h"

namespace bough {

/// Marks each stretch of a block that stands on one line, and returns the
/// marks. A line has run as often as the most frequent of its stretches.
llvm::SmallVector<Mark> markLines(llvm::Function &function);

/// The class of operation that `instruction` is counted in, if any.
std::optional<abi::Count> operationOf(const llvm::Instruction &instruction);

} // namespace bough

#endif
