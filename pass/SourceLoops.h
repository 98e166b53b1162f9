// Finds the `for`, `while` and `do` statements in IR fresh from Clang.
//
// `LoopInfo` will not do, because the result has to follow the source and be
// the same at every -O level. It leaves out the paths that break, return or
// throw, except when they share a lifetime's cleanup with the body, which
// happens only when optimizing. It also misses a loop that a `goto` or a `case`
// leads into.
//
// So we go by the source range that Clang puts in `llvm.loop`. Inside a macro
// all code has one location, and there we go by the CFG and by the order of the
// blocks, which Clang emits as they are written.

#ifndef BOUGH_PASS_SOURCELOOPS_H
#define BOUGH_PASS_SOURCELOOPS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Function.h"

namespace bough {

struct SourceLoop {
  llvm::DILocation *start = nullptr, *end = nullptr;
  const SourceLoop *parent = nullptr;
  std::string place; ///< "2.1" is the first loop in the function's second.
  llvm::BasicBlock *header = nullptr;
  llvm::BasicBlock *body = nullptr; ///< Runs once for each iteration.
  /// The blocks from which the next iteration can begin.
  llvm::SmallSetVector<llvm::BasicBlock *, 8> cycle;
  /// The blocks that are laid out among those of `cycle`, but from which the
  /// loop cannot repeat, such as one that ends in a `break`.
  llvm::SmallPtrSet<const llvm::BasicBlock *, 4> leaving;
  /// The branches into it from outside.
  llvm::SmallSetVector<std::pair<llvm::BasicBlock *, llvm::BasicBlock *>, 1>
      entries;
  /// Its labels whose address is taken, and if there are any, the blocks
  /// outside it that end in a computed `goto`.
  llvm::SmallPtrSet<const llvm::BasicBlock *, 1> labels;
  llvm::SmallSetVector<llvm::BasicBlock *, 1> computedEntries;
};

class SourceLoops {
public:
  explicit SourceLoops(llvm::Function &function);

  /// In the order of their headers, so outer loops come first.
  llvm::ArrayRef<SourceLoop> all() const { return loops; }

  /// The innermost loop that `instruction` is written in, or null.
  const SourceLoop *around(const llvm::Instruction &instruction) const;

private:
  llvm::BasicBlock *
  findHeader(llvm::ArrayRef<llvm::Instruction *> branches) const;
  unsigned findEnd(const SourceLoop &loop,
                   const llvm::Instruction &lastBranch) const;
  void findCycle(SourceLoop &loop, unsigned end) const;
  void findSideEntries(SourceLoop &loop, unsigned end) const;
  bool jumpsFromInside(const SourceLoop &loop, unsigned end,
                       const llvm::BasicBlock &from) const;
  void findLeaving(SourceLoop &loop) const;
  llvm::BasicBlock *findBody(const SourceLoop &loop) const;
  void findNest();
  bool holds(const SourceLoop &loop,
             const llvm::Instruction &instruction) const;
  unsigned lastPosition(const SourceLoop &loop) const;

  std::vector<llvm::BasicBlock *> layout;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> position;
  std::vector<SourceLoop> loops;
};

} // namespace bough

#endif
