// Tells which calls leave the object file, and counts them. Only the reader can
// know whether such a callee is instrumented, and so counts its calls itself.

#ifndef BOUGH_PASS_CALLEES_H
#define BOUGH_PASS_CALLEES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace bough {

/// A call that the machine code makes, by name, to another object file.
struct ExternalCall {
  llvm::StringRef callee;
  unsigned times = 1; ///< An operation on a vector makes a call for each lane.
};

/// Knows what the code generator turns into a call, such as `frem` into `fmod`,
/// and which calls it expands in place. `optimize` is false at -O0.
std::optional<ExternalCall> asExternalCall(llvm::Instruction &instruction,
                                           llvm::FunctionAnalysisManager &,
                                           bool optimize);

/// How often an instruction runs: a weight for some of the module's counters.
using CounterSum = llvm::SmallVector<std::pair<unsigned, int>, 1>;

struct CallCounts {
  std::vector<CounterSum> sums; ///< For each call.
  llvm::SmallVector<llvm::Instruction *> newIncrements;
};

/// Inserts increments where those that are there do not tell how often each of
/// `calls` runs. May split edges.
CallCounts countCalls(llvm::ArrayRef<llvm::Instruction *> calls,
                      llvm::FunctionAnalysisManager &analyses);

/// Emits the note of abi/Calls.h for the functions that other object files can
/// call, but that are not `instrumented` under that name.
void noteOwnSymbols(
    llvm::Module &module,
    const llvm::SmallPtrSetImpl<const llvm::Function *> &instrumented);

} // namespace bough

#endif
