// Tells what sort of arithmetic a loop does, which we call its *motif*.
// `abi::Count` lists the motifs.
//
// `bough patterns` needs them because traffic alone can be ambiguous. A stencil
// on thin slabs, a transposed FFT and a computation of forces can all move data
// between threads in the same way.

#ifndef BOUGH_PASS_SHARING_MOTIFS_H
#define BOUGH_PASS_SHARING_MOTIFS_H

#include "abi/Descriptor.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/PassManager.h"

namespace bough {

using Motifs = llvm::DenseMap<const llvm::Instruction *, abi::Count>;

/// Gives each floating-point operation the motif of the innermost loop that it
/// is in, or else of the code outside all loops. It is `Count::Floating` if
/// none fits. A loop without any has one instruction that is `Count::Integer`.
/// The function has to be simplified, but not yet vectorized.
Motifs findMotifs(llvm::Function &function,
                  llvm::FunctionAnalysisManager &analyses);

/// Whether this is a quotient, a root, a power or the like.
bool isNonlinear(const llvm::Instruction &instruction);
/// Whether this multiplies or divides floating-point numbers.
bool multiplies(const llvm::Instruction &instruction);

} // namespace bough

#endif
