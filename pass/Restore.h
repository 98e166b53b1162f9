// Makes a function leave the context ID as it found it.

#ifndef BOUGH_PASS_RESTORE_H
#define BOUGH_PASS_RESTORE_H

#include "pass/Access.h"

#include "llvm/IR/PassManager.h"

namespace bough {

struct RestoreOptions {
  /// Whether to restore when an exception passes through, too. This may be
  /// false only if all callers are instrumented.
  bool onUnwind;
  /// Saves the ID before the first call and restores it after the last, so that
  /// paths with no call do neither. Otherwise that happens at each exit.
  bool aroundCalls;
};

/// `calls` are the instructions before which the function sets the ID.
void restoreCurrent(llvm::Function &function, Entry entry,
                    llvm::ArrayRef<llvm::Instruction *> calls,
                    RestoreOptions options,
                    llvm::FunctionAnalysisManager &analyses);

} // namespace bough

#endif
