// Instruments accesses to memory, as abi/Sharing.h describes.

#ifndef BOUGH_PASS_SHARING_H
#define BOUGH_PASS_SHARING_H

#include "abi/Sharing.h"
#include "pass/Descriptors.h"
#include "pass/SharingAccesses.h"

#include "llvm/IR/PassManager.h"

namespace bough {

/// The `abi::sharing::SourceLine`s of one module.
class SourceLineTable {
public:
  explicit SourceLineTable(llvm::Module &module) : module(module) {}

  /// The innermost line that is not in a system header, if there is one.
  llvm::GlobalVariable *lineOf(const llvm::Instruction &instruction,
                               abi::sharing::Arithmetic arithmetic);

private:
  llvm::Module &module;
  SourceFiles files{module};
  llvm::StringMap<llvm::Constant *> names;
  llvm::DenseMap<std::tuple<llvm::Constant *, unsigned, unsigned>,
                 llvm::GlobalVariable *>
      lines;
};

struct SharingCheck {
  MemoryEvent event;
  llvm::GlobalVariable *line;
  unsigned slot;
  llvm::Value *condition; ///< An `i1` that it needs to run, or null.
  /// For how many accesses it counts towards false sharing. A read that moves
  /// on in each iteration counts for none.
  uint8_t heat = 1;
};

/// Returns checks that can run before a loop in place of some inside it, and
/// gives those the opposite condition. Takes the heat from reads that move on.
std::vector<SharingCheck> findSweeps(llvm::Function &function,
                                     llvm::MutableArrayRef<SharingCheck> checks,
                                     llvm::FunctionAnalysisManager &analyses);

/// Leaves fewer checks, which record the same traffic.
void mergeChecks(std::vector<SharingCheck> &checks);

/// Drops the reads of what the thread has just read or written. Of accesses
/// that lie together, one takes on the heat of all.
void thinChecks(std::vector<SharingCheck> &checks);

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
