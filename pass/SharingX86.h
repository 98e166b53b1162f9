// The sharing mode's check as one piece of assembly. In IR it takes four basic
// blocks, and a function has so many that they treble its time to compile.

#ifndef BOUGH_PASS_SHARINGX86_H
#define BOUGH_PASS_SHARINGX86_H

#include "pass/Sharing.h"

namespace bough {

bool canCheckInAssembly(const llvm::Function &function);

/// `check` has to be of a constant size, up to `LargestInlineAccess`. `cache`
/// is the thread's, and `block` the function's block pointer.
void checkInAssembly(llvm::IRBuilder<> &builder, const SharingCheck &check,
                     llvm::Value *cache, llvm::Value *block);

} // namespace bough

#endif
