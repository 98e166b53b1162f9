// A copy of the module that is compiled on the side, only to see what happens.

#ifndef BOUGH_PASS_PLAIN_TRIAL_H
#define BOUGH_PASS_PLAIN_TRIAL_H

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/OptimizationLevel.h"

#include <functional>

namespace bough {

/// The copy lives in a context of its own, so its diagnostics and remarks reach
/// nobody but `listener`.
class Trial {
public:
  using Listener = std::function<void(const llvm::DiagnosticInfo &)>;

  explicit Trial(const llvm::Module &original);

  llvm::Module &module() { return *copy; }
  void listen(Listener listener);

  /// Removes what Bough's options have added to the copy, and keeps Bough's
  /// passes away from it.
  void makePlain();

  /// Runs the code generator, and discards the code.
  void generateCode(llvm::OptimizationLevel level);

private:
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> copy;
};

} // namespace bough

#endif
