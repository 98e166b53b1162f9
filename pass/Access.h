// Emits the instructions with which instrumented code reaches the context ID
// and its block, as abi/Descriptor.h describes.

#ifndef BOUGH_PASS_ACCESS_H
#define BOUGH_PASS_ACCESS_H

#include "llvm/IR/IRBuilder.h"

namespace bough {

/// Keeps sanitizers from checking one of Bough's own accesses, and returns it.
template <typename T>
T *unsanitized(T *access) {
  access->setNoSanitizeMetadata();
  return access;
}

/// Calls a function of the runtime's that is `preserve_most`.
llvm::CallInst *callPreservingMost(llvm::IRBuilder<> &builder,
                                   llvm::StringRef name, llvm::Type *result,
                                   llvm::ArrayRef<llvm::Value *> arguments);

/// Load or store a thread-local pointer of the runtime's. Each access looks the
/// thread up again, because a fiber may return from a call on another thread.
/// The accesses are volatile, because signal handlers use the pointer too.
llvm::Value *loadThreadLocal(llvm::IRBuilder<> &builder, llvm::StringRef name);
void storeThreadLocal(llvm::IRBuilder<> &builder, llvm::StringRef name,
                      llvm::Value *value);

/// Load or store the context ID.
llvm::Value *getCurrent(llvm::IRBuilder<> &builder);
void setCurrent(llvm::IRBuilder<> &builder, llvm::Value *slot);

/// The address that lies `offset` bytes from a block pointer.
llvm::Value *inBlock(llvm::IRBuilder<> &builder, llvm::Value *block,
                     int64_t offset);

/// What a function finds on entry.
struct Entry {
  llvm::Value *slot;
  llvm::PHINode *block; ///< Begins the function's body.
};

/// Inserts the code that finds the function's block, right after its variables.
/// `key` is that of the descriptor.
Entry enter(llvm::Function &function, llvm::Constant *descriptor, uint64_t key);

} // namespace bough

#endif
