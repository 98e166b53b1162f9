// A stand-in for the plain build: a copy of the optimized module, with all that
// is Bough's taken out and with what that had kept from the optimizer made up.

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
  /// A block that takes over the uses of another does not run as often.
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
