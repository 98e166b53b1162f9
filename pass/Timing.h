// The probes of --bough-mode=timed.

#ifndef BOUGH_PASS_TIMING_H
#define BOUGH_PASS_TIMING_H

#include "llvm/IR/IRBuilder.h"

namespace bough {

/// Starts a clock for the context that `current` names, and returns its state.
llvm::Value *startClock(llvm::IRBuilder<> &builder);
void stopClock(llvm::IRBuilder<> &builder, llvm::Value *clock);

/// Stops a function's clock on every way out, and before each round of what was
/// a self-recursion. A jump to another function ends this one's time.
void stopClockOnExits(llvm::Instruction &clock,
                      llvm::BasicBlock &recursionHeader);

} // namespace bough

#endif
