// The optimizer may read memory that the source does not. In the sharing mode
// that would be traffic which the program does not have.

#ifndef BOUGH_PASS_SPECULATION_H
#define BOUGH_PASS_SPECULATION_H

#include "llvm/ADT/APInt.h"
#include "llvm/IR/Instructions.h"

namespace bough {

/// Between these two, the optimizer does not hoist a load out of its condition.
void forbidSpeculation(llvm::Function &function);
void allowSpeculation(llvm::Function &function);

/// It still keeps a variable that a loop may write in a register, which it
/// loads beforehand. The source reads such a variable where that register is
/// used. For any other load, this is just the load.
llvm::SmallVector<llvm::Instruction *> readersInSource(llvm::LoadInst &load);

/// To read one field of several items, the vectorizer loads all their fields
/// and picks some lanes. Anything but such a load has one lane.
llvm::APInt usedLanes(const llvm::LoadInst &load);

} // namespace bough

#endif
