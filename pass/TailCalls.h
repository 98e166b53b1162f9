// A program may rely on its tail calls not growing the stack. Turning one into
// a loop destroys the source context, so that waits until contexts are
// explicit.

#ifndef BOUGH_PASS_TAILCALLS_H
#define BOUGH_PASS_TAILCALLS_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace bough {

void suspendTailCalls(llvm::Function &function);

/// Undoes that, and returns whether there was anything to undo.
bool allowTailCalls(llvm::Function &function);

/// Undoes that, and makes up for it if `optimize`: turns self-recursion into a
/// loop, under a new entry block, and marks the other tail calls.
void resumeTailCalls(llvm::Function &function,
                     llvm::FunctionAnalysisManager &analyses, bool optimize);

/// The calls that could become jumps and could be part of a recursion.
llvm::SmallVector<llvm::CallInst *>
recursiveTailCalls(llvm::Function &function,
                   llvm::FunctionAnalysisManager &analyses);

} // namespace bough

#endif
