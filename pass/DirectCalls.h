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

/// Gives each such function a last parameter for the slot. At first every call
/// passes the context ID that it loads just beforehand. That is right for a
/// caller that is not instrumented, and the others replace it with `passSlot`.
void addSlotParameters(llvm::Module &module,
                       llvm::FunctionAnalysisManager &analyses);

/// Returns the parameter for the slot, or null if the function has none.
llvm::Value *slotParameterOf(llvm::Function &function);

/// Makes `call` pass `slot`, if its callee has a parameter for that.
void passSlot(llvm::Instruction &call, llvm::Value *slot);

} // namespace bough

#endif
