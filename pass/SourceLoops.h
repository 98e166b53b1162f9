// Finds the `for`, `while` and `do` statements in IR fresh from Clang.
//
// `LoopInfo` will not do. It leaves out the paths that break, return or throw,
// but takes them in when they share a lifetime's cleanup with the body, which
// happens only when optimizing; and it misses a loop that a `goto` or `case`
// leads into. This goes by what does not vary: Clang lays blocks out in source
// order, and `llvm.loop` holds the statement's source range.

#ifndef BOUGH_PASS_SOURCELOOPS_H
#define BOUGH_PASS_SOURCELOOPS_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Dominators.h"

namespace bough {

struct SourceLoop {
  llvm::DILocation *start = nullptr, *end = nullptr;
  llvm::BasicBlock *header = nullptr;
  llvm::BasicBlock *body = nullptr; ///< Runs once for each iteration.
  unsigned first = 0,
           last = 0; ///< Where the header and the last latch are laid out.
};

class SourceLoops {
public:
  explicit SourceLoops(llvm::Function &function);

  /// In source order, so outer loops come first.
  llvm::ArrayRef<SourceLoop> all() const { return loops; }

  /// The innermost loop that `instruction` is written in, or null.
  const SourceLoop *around(const llvm::Instruction &instruction) const;
  const SourceLoop *parentOf(const SourceLoop &loop) const;

  /// The edges that lead into the loop from outside.
  llvm::SmallVector<std::pair<llvm::BasicBlock *, llvm::BasicBlock *>>
  entries(const SourceLoop &loop) const;

private:
  llvm::BasicBlock *
  findHeader(llvm::ArrayRef<llvm::Instruction *> branches) const;
  llvm::BasicBlock *
  findBody(const SourceLoop &loop,
           llvm::ArrayRef<llvm::Instruction *> branches) const;
  bool holds(const SourceLoop &loop, const llvm::BasicBlock *block) const;
  bool holds(const SourceLoop &loop,
             const llvm::Instruction &instruction) const;

  std::vector<llvm::BasicBlock *> layout;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> position;
  /// Those that can be reached without an exception.
  llvm::DenseSet<const llvm::BasicBlock *> normalBlocks;
  llvm::DominatorTree dominators;
  std::vector<SourceLoop> loops;
};

} // namespace bough

#endif
