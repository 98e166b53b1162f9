// Puts the optimization of tail calls off until lowering.
//
// Turning a recursive tail call into a loop loses the source context of the
// later rounds, so it must wait until the code looks its blocks up explicitly.
// It cannot simply be left out, because a program may rely on its tail calls
// not growing the stack.

#ifndef BOUGH_PASS_TAILCALLS_H
#define BOUGH_PASS_TAILCALLS_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace bough {

/// Keeps the optimizer from eliminating the function's tail calls.
void suspendTailCalls(llvm::Function &function);

/// Undoes `suspendTailCalls`, and returns whether there was anything to undo.
bool allowTailCalls(llvm::Function &function);

/// Undoes `suspendTailCalls` and, if `optimize` is set, does what the optimizer
/// would have done: turns self-recursion into a loop, under a new entry block,
/// and marks the other tail calls.
void resumeTailCalls(llvm::Function &function,
                     llvm::FunctionAnalysisManager &analyses, bool optimize);

/// The calls that could become jumps and could be part of a recursion.
llvm::SmallVector<llvm::CallInst *>
recursiveTailCalls(llvm::Function &function,
                   llvm::FunctionAnalysisManager &analyses);

} // namespace bough

#endif
