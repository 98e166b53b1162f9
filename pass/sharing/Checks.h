// Inserts the checks of the sharing mode, which abi/Sharing.h describes.
//
// Every event that MemoryEvents.h finds starts out with a check of its own.
// Sweeps.h then moves checks out of loops, and MergeChecks.h combines
// neighbours. What is left is emitted as IR or, where X86Checks.h can, as
// assembly.

#ifndef BOUGH_PASS_SHARING_CHECKS_H
#define BOUGH_PASS_SHARING_CHECKS_H

#include "abi/Sharing.h"
#include "pass/Descriptors.h"
#include "pass/sharing/MemoryEvents.h"
#include "pass/sharing/SourceLines.h"

#include "llvm/IR/PassManager.h"

namespace bough {

/// The code that is to tell the runtime of one event.
struct SharingCheck {
  MemoryEvent event;
  llvm::GlobalVariable *line;
  unsigned slot;
  llvm::Value *condition; ///< An `i1` that it needs to run, or null.
  /// How many accesses the check adds to the heat of its cache line, by which
  /// false sharing is found. It is 0 for a read whose address moves on in each
  /// iteration.
  uint8_t heat = 1;
};

/// The checks of one function. They are planned before its descriptor is
/// emitted, and inserted once it has a block pointer.
class SharingChecks {
public:
  /// Finds the function's accesses, and gives those that need one a slot.
  void plan(llvm::Function &function, DescriptorBuilder &descriptor,
            SourceLineTable &lines, llvm::FunctionAnalysisManager &analyses);
  /// `block` is the function's block pointer.
  void insert(llvm::Value *block);

private:
  std::vector<SharingCheck> checks;
};

} // namespace bough

#endif
