// The optimizer may read memory that the source does not. In the sharing mode
// that would be traffic which the program does not have.

#ifndef BOUGH_PASS_SHARING_SPECULATION_H
#define BOUGH_PASS_SHARING_SPECULATION_H

#include "llvm/ADT/APInt.h"
#include "llvm/IR/Instructions.h"

namespace bough {

/// Between these two, the optimizer does not hoist a load out of its condition.
void forbidSpeculation(llvm::Function &function);
void allowSpeculation(llvm::Function &function);

/// Returns the instructions at which the source reads what `load` loads. As a
/// rule that is just the load. But the optimizer may keep a variable that a
/// loop writes in a register, and load it before the loop whether or not it is
/// needed. The source then reads the variable where that register is used.
llvm::SmallVector<llvm::Instruction *> readersInSource(llvm::LoadInst &load);

/// Returns the lanes of a vector load that the program uses. To read one field
/// of several items, the vectorizer loads all their fields and picks some lanes
/// with a shuffle. Any other load is treated as a single lane that is used.
llvm::APInt usedLanes(const llvm::LoadInst &load);

} // namespace bough

#endif
