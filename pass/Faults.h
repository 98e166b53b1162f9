// A fault such as SIGSEGV can stop a function at any load, store or division.
// If the handler then jumps away, code that shares a counter with what came
// before has been counted without running.

#ifndef BOUGH_PASS_FAULTS_H
#define BOUGH_PASS_FAULTS_H

#include "llvm/IR/Module.h"

namespace bough {

/// Finds the functions that may handle faults, before any optimization.
class FaultHandlers {
public:
  /// If the module recovers from faults, notes that for `recoversFromFaults`.
  explicit FaultHandlers(llvm::Module &module);

  /// If the function is a handler, counts the faults from which it does not
  /// return.
  void mark(llvm::Function &function) const;

private:
  llvm::SmallVector<llvm::Function *> handlers;
};

/// Whether the module installs a handler of faults that jumps away. Such a
/// module gives up some speed, and shares no counter across a possible fault.
bool recoversFromFaults(const llvm::Module &module);

/// Whether the instruction may raise one of the signals of a fault.
bool mayFault(const llvm::Instruction &instruction);

} // namespace bough

#endif
