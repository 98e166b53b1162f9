// Carries a profile for PGO from the plain build over to the source's own flow
// of control.
//
// LLVM applies a profile after it has simplified the code and inlined a little,
// and finds the counts by the shape of the result or by discriminators. Marks
// change both. So the profile is applied to a plain copy, in which each
// instruction's debug location says where it came from. The counts of the
// copy's blocks then become branch weights of the original, as if they came
// from Clang's front end.

#ifndef BOUGH_PASS_PLAIN_WEIGHTS_H
#define BOUGH_PASS_PLAIN_WEIGHTS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfileSummary.h"

namespace llvm {
class DILocalScope;
} // namespace llvm

namespace bough {

class Weights {
public:
  using BlockCounts = llvm::DenseMap<llvm::BasicBlock *, uint64_t>;

  /// `copy` must not have been optimized yet.
  Weights(llvm::Module &original, llvm::Module &copy);

  /// Reads the counts of the copy. It has to be called right after the profile
  /// has been applied to that.
  void read(llvm::Module &copy);

  /// Annotates the original. A branch whose counts do not follow from those
  /// that were read, as when it became a `select`, is left to LLVM's guess.
  void apply() const;

private:
  llvm::Instruction *originOf(const llvm::Instruction &copied) const;
  void read(llvm::Function &copy);
  void readValues(const llvm::Instruction &copied, llvm::Instruction &origin,
                  uint64_t count);
  void addInstance(llvm::Function &function, BlockCounts known);
  void applyToCalls(llvm::BasicBlock &block, uint64_t count) const;

  /// The most frequent targets of an indirect call, or sizes of a `memcpy`.
  struct Values {
    llvm::MDNode *node = nullptr;
    uint64_t count = 0;
  };

  llvm::Module &original;
  llvm::DenseMap<const llvm::DILocalScope *, llvm::Instruction *> origins;

  std::unique_ptr<llvm::ProfileSummary> summary;
  BlockCounts blocks;
  llvm::DenseMap<llvm::Instruction *, llvm::SmallVector<uint64_t, 2>> branches;
  llvm::DenseMap<llvm::Instruction *, Values> values;
  /// What ThinLTO should import for the sake of each function.
  llvm::DenseMap<llvm::Function *, llvm::DenseSet<llvm::GlobalValue::GUID>>
      imports;
};

} // namespace bough

#endif
