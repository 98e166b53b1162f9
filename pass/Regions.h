// Resolves the named regions of <bough.h> at compile time, so that they cost
// what a loop does and hold the same code at every level of optimization.

#ifndef BOUGH_PASS_REGIONS_H
#define BOUGH_PASS_REGIONS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/InstrTypes.h"

namespace bough {

/// A region is known by the call that begins it.
using Region = llvm::CallBase *;

class Regions {
public:
  /// Warns of a name that is no constant, and of an end without a beginning.
  explicit Regions(llvm::Function &function);

  /// The innermost region that is open on every path to `instruction`, or null.
  Region around(const llvm::Instruction &instruction) const {
    return open.lookup(&instruction);
  }

  /// The name of the region that `instruction` begins; empty if it begins none.
  static llvm::StringRef nameBegunBy(const llvm::Instruction &instruction);

  static bool isEnd(const llvm::Instruction &instruction);
  static void removeCalls(llvm::Function &function);

private:
  Region common(Region left, Region right) const;

  llvm::DenseMap<const llvm::Instruction *, Region> open;
};

} // namespace bough

#endif
