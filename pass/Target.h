// All that the pass knows of the processor, beyond what LLVM tells it.

#ifndef BOUGH_PASS_TARGET_H
#define BOUGH_PASS_TARGET_H

#include "llvm/IR/IRBuilder.h"

#include <set>

namespace bough {

class Target {
public:
  /// Null if Bough cannot instrument for the module's target.
  static const Target *of(const llvm::Module &module);
  /// Names those that it can.
  static constexpr char Supported[] = "Linux on x86-64";

  virtual ~Target() = default;

  /// Calls `BOUGH_FIND`. A call in any convention would make a leaf set up a
  /// frame, and move its arguments out of the way, on the path that makes no
  /// call too.
  virtual llvm::Value *callFind(llvm::IRBuilder<> &builder, llvm::Value *slot,
                                llvm::Constant *descriptor) const = 0;

  /// Whether `function` does an operation of the maths library, such as
  /// "floor", on `float` and `double` without calling that.
  virtual bool hasInstructionFor(llvm::StringRef operation,
                                 const llvm::Function &function) const = 0;

  /// Adds the options that give `function` its processor and its features.
  virtual void addFlags(const llvm::Function &function,
                        std::set<std::string> &flags) const = 0;
};

} // namespace bough

#endif
