// The sharing mode's check as one piece of assembly. In IR it takes four basic
// blocks, and a function has so many that they treble its time to compile.

#ifndef BOUGH_PASS_SHARING_X86CHECKS_H
#define BOUGH_PASS_SHARING_X86CHECKS_H

#include "pass/sharing/Checks.h"

namespace bough {

/// Whether the function's target and options allow `checkInAssembly`.
bool canCheckInAssembly(const llvm::Function &function);

/// `check` has to be of a constant size, up to `LargestInlineAccess`. `cache`
/// is the thread's, and `block` the function's block pointer.
void checkInAssembly(llvm::IRBuilder<> &builder, const SharingCheck &check,
                     llvm::Value *cache, llvm::Value *block);

} // namespace bough

#endif
