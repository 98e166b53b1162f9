// A function that only this module can call takes its caller's slot in a
// register, which spares it the two loads that find the context ID. The caller
// sets the ID all the same, so samples and signal handlers notice nothing.

#ifndef BOUGH_PASS_DIRECTCALLS_H
#define BOUGH_PASS_DIRECTCALLS_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace bough {

/// Gives such functions a last parameter for the slot. Calls pass the context
/// ID as they find it, until `passSlot` knows better.
void addSlotParameters(llvm::Module &module,
                       llvm::FunctionAnalysisManager &analyses);

/// Null if the function has none.
llvm::Value *slotParameterOf(llvm::Function &function);

/// Does nothing unless `call` is to a function with such a parameter.
void passSlot(llvm::Instruction &call, llvm::Value *slot);

} // namespace bough

#endif
