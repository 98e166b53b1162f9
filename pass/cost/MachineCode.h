// Runs the code generator on the plain copy, in memory, and reads the result.
//
// The code generator splits, merges, copies and drops blocks. To follow that,
// each block gets a label right after instruction selection. Labels are debug
// instructions, which are copied along with their code and have no effect on
// it.

#ifndef BOUGH_PASS_COST_MACHINECODE_H
#define BOUGH_PASS_COST_MACHINECODE_H

#include "pass/cost/FlowGraph.h"

#include "llvm/Support/CodeGen.h"

namespace llvm {
class DILocation;
class TargetMachine;
} // namespace llvm

namespace bough {

class PlainCopy;

/// The price of some machine instructions on one source line, or of the library
/// call that one of them makes.
struct Work {
  const llvm::DILocation *location; ///< Null for the function as a whole.
  uint32_t callee;                  ///< As in `abi::CostPlace`.
  unsigned price;
};

/// Machine instructions that always run together.
struct Stretch {
  struct Branch {
    unsigned to;
    double probability; ///< The compiler's guess, and never 0.
  };

  std::optional<BlockId> label; ///< The block that begins here.
  double frequency = 0;         ///< The compiler's guess.
  llvm::SmallVector<Work, 2> work;
  llvm::SmallVector<Branch, 2> branches; ///< Not those of exceptions.
};

struct MachineCode {
  /// The first is the prologue. It has the label `Outside`, and every exit
  /// branches to it.
  std::vector<Stretch> stretches;
  /// The blocks that run under the label of another.
  llvm::DenseMap<BlockId, BlockId> merged;
  /// A hash of each block's instructions, other than branches, from before the
  /// code generator merged the blocks that are alike. Empty blocks have none.
  llvm::DenseMap<BlockId, size_t> hashes;
};

/// The code generator that Clang would use; null if this LLVM lacks it.
std::unique_ptr<llvm::TargetMachine> targetFor(const llvm::Module &module,
                                               llvm::CodeGenOptLevel level);

llvm::DenseMap<const llvm::Function *, MachineCode>
generateCode(PlainCopy &copy, llvm::TargetMachine &target);

} // namespace bough

#endif
