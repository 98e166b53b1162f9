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

/// Calls a function of the runtime's that is `preserve_most`.
llvm::CallInst *callPreservingMost(llvm::IRBuilder<> &builder,
                                   llvm::StringRef name, llvm::Type *result,
                                   llvm::ArrayRef<llvm::Value *> arguments);

/// These reach a thread-local pointer of the runtime's. Each finds the thread
/// anew, as a fiber may come back from a call on another, and is volatile, as
/// signal handlers use the pointer too.
llvm::Value *loadThreadLocal(llvm::IRBuilder<> &builder, llvm::StringRef name);
void storeThreadLocal(llvm::IRBuilder<> &builder, llvm::StringRef name,
                      llvm::Value *value);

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
