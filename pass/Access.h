// Emits the instructions with which instrumented code reaches the context ID
// and its block, as abi/Descriptor.h describes.

#ifndef BOUGH_PASS_ACCESS_H
#define BOUGH_PASS_ACCESS_H

#include "llvm/IR/IRBuilder.h"

namespace bough {

template <typename T>
T *unsanitized(T *access) {
  access->setNoSanitizeMetadata();
  return access;
}

llvm::Value *getCurrent(llvm::IRBuilder<> &builder);
void setCurrent(llvm::IRBuilder<> &builder, llvm::Value *slot);

llvm::Value *inBlock(llvm::IRBuilder<> &builder, llvm::Value *block,
                     int64_t offset);

/// What a function finds on entry.
struct Entry {
  llvm::Value *slot;
  llvm::PHINode *block; ///< Begins the function's body.
};

Entry enter(llvm::Function &function, llvm::Constant *descriptor, uint64_t key);

} // namespace bough

#endif
