// Finds what a function does to memory that another thread may see.

#ifndef BOUGH_PASS_SHARING_MEMORYEVENTS_H
#define BOUGH_PASS_SHARING_MEMORYEVENTS_H

#include "llvm/IR/Instructions.h"

#include <vector>

namespace bough {

struct MemoryEvent {
  enum Kind {
    Read,
    Write,
    Update, ///< A read and then a write of the same bytes.
    Forget, ///< An object's life begins or ends.
    Free,   ///< The same, for a block whose size the allocator knows.
  };

  Kind kind;
  /// Gives the source context.
  llvm::Instruction *instruction;
  /// The event is noted before this, where its operands are available.
  llvm::Instruction *before;
  llvm::Value *address;
  llvm::Value *bytes; ///< An `i64`, or null for `Free`.
  llvm::Align alignment;
};

/// Returns the events in their order. Adds the instructions that compute their
/// operands. Constants, and variables whose address stays in the function, have
/// no events.
std::vector<MemoryEvent> findMemoryEvents(llvm::Function &function);

} // namespace bough

#endif
