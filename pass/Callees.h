// Finds the calls that leave the object file, and counts them in the caller.
//
// A callee in a library cannot count its own calls. The pass cannot know
// whether another object file will be instrumented, so it counts every such
// call, and the reader uses the count only if the callee turns out to be in a
// library.

#ifndef BOUGH_PASS_CALLEES_H
#define BOUGH_PASS_CALLEES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class Instruction;
class MemIntrinsic;
} // namespace llvm

namespace bough {

/// A call that the machine code makes, by name, to another object file.
struct ExternalCall {
  llvm::StringRef callee;
  unsigned times = 1; ///< An operation on a vector makes a call for each lane.
};

/// The function of libc that the intrinsic calls if it is not expanded.
llvm::StringRef libraryFunctionFor(const llvm::MemIntrinsic &call);

/// Returns the external call that `instruction` will become, if any. This takes
/// into account that the code generator turns some operations into calls, such
/// as `frem` into `fmod`, and expands some calls in place, such as a short
/// `memcpy`. `optimize` is false at -O0.
std::optional<ExternalCall> asExternalCall(llvm::Instruction &instruction,
                                           llvm::FunctionAnalysisManager &,
                                           bool optimize);

/// How often an instruction runs: a weight for some of the module's counters.
using CounterSum = llvm::SmallVector<std::pair<unsigned, int>, 1>;

struct CallCounts {
  std::vector<CounterSum> sums; ///< For each call.
  llvm::SmallVector<llvm::Instruction *> newIncrements;
};

/// Works out how often each of `calls` runs. It uses the function's existing
/// counters where it can, and inserts increments where they are not enough. All
/// the calls have to be in one function, whose edges may be split.
CallCounts countCalls(llvm::ArrayRef<llvm::Instruction *> calls,
                      llvm::FunctionAnalysisManager &analyses);

/// Emits the note of abi/Calls.h for the functions that other object files can
/// call, but that are not `instrumented` under that name.
void noteOwnSymbols(
    llvm::Module &module,
    const llvm::SmallPtrSetImpl<const llvm::Function *> &instrumented);

} // namespace bough

#endif
