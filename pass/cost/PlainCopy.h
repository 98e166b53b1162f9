// A stand-in for the plain build, which is what the program would be without
// Bough. It is a copy of the optimized module from which Bough's increments and
// calls have been removed, and on which the optimizations that they had blocked
// have then been run.

#ifndef BOUGH_PASS_COST_PLAINCOPY_H
#define BOUGH_PASS_COST_PLAINCOPY_H

#include "pass/cost/FlowGraph.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace bough {

class PlainCopy {
public:
  explicit PlainCopy(const llvm::Module &original);

  /// Remembers the numbers of a function's blocks, and returns its copy.
  const llvm::Function *follow(const FlowGraph &graph);

  /// Takes Bough out. After this, no more functions can be followed.
  void clean(llvm::TargetMachine &target);

  llvm::Module &module() { return *copy; }

  /// The number of the block that this is the copy of, or the start of one.
  std::optional<BlockId> numberOf(const llvm::BasicBlock *block) const;

  /// The blocks of a function whose code went into one new block, each with the
  /// number that stands for them all there.
  llvm::DenseMap<BlockId, BlockId> mergedIn(const llvm::Function &twin) const {
    return merged.lookup(&twin);
  }

  /// The original of a location in the copy; null if it names no line.
  const llvm::DILocation *originalOf(const llvm::DebugLoc &location) const;

private:
  /// Keeps a number from passing to a block that replaces the numbered one,
  /// since the replacement need not run equally often.
  struct ByIdentity : llvm::ValueMapConfig<const llvm::BasicBlock *> {
    enum { FollowRAUW = false };
  };

  struct Followed {
    const FlowGraph &graph;
    const llvm::Function *twin;
    /// By number, the copy of each block or what has taken over its uses.
    std::vector<llvm::WeakTrackingVH> heirs;
  };

  void numberLocations(const llvm::Module &original);
  void numberNewBlocks(const Followed &function);

  llvm::ValueToValueMapTy copies;
  std::unique_ptr<llvm::Module> copy;
  llvm::ValueMap<const llvm::BasicBlock *, BlockId, ByIdentity> numbers;
  std::vector<Followed> followed;
  llvm::DenseMap<const llvm::Function *, llvm::DenseMap<BlockId, BlockId>>
      merged;
  /// The line of a location in the copy is an index into this.
  std::vector<const llvm::DILocation *> locations{nullptr};
};

} // namespace bough

#endif
