// What the pass knows of the processor, beyond what LLVM tells it. The only
// other such code is in sharing/X86Checks.h.

#ifndef BOUGH_PASS_TARGET_H
#define BOUGH_PASS_TARGET_H

#include "llvm/IR/IRBuilder.h"

#include <optional>
#include <set>

namespace llvm {
class MemIntrinsic;
} // namespace llvm

namespace bough {

/// Whether the code is compiled with `-femulated-tls`, which leaves no trace in
/// a module. The runtime's variables are never emulated.
bool emulatesThreadLocals();

class Target {
public:
  /// Null if Bough cannot instrument for the module's target.
  static const Target *of(const llvm::Module &module);
  /// Names the targets that it can instrument for, in messages.
  static constexpr char Supported[] = "GNU/Linux on x86-64 or AArch64";

  virtual ~Target() = default;

  /// Emits the call that asks the runtime for a block, in the way that least
  /// slows down the usual path, on which the block is cached and no call is
  /// made.
  virtual llvm::Value *callFind(llvm::IRBuilder<> &builder, llvm::Value *slot,
                                llvm::Constant *descriptor) const = 0;

  /// Whether the code generator may keep the address of a thread-local variable
  /// across a call, after which a fiber may be on another thread.
  virtual bool keepsThreadPointer() const = 0;

  /// These reach a thread-local pointer without the code generator's help.
  /// `isOwn` says that the code is in the executable that defines it.
  virtual llvm::Instruction *loadThreadLocal(llvm::IRBuilder<> &builder,
                                             llvm::StringRef name,
                                             bool isOwn) const = 0;
  virtual void storeThreadLocal(llvm::IRBuilder<> &builder,
                                llvm::StringRef name, bool isOwn,
                                llvm::Value *value) const = 0;

  /// What the stack pointer was when the function's caller made the call.
  virtual llvm::Value *callersStack(llvm::IRBuilder<> &builder) const = 0;

  /// Whether a `nest` parameter of `function` has a register to itself.
  virtual bool hasNestRegister(const llvm::Function &function) const = 0;

  struct SystemCalls {
    uint64_t prctl, seccomp;
  };
  virtual SystemCalls systemCalls() const = 0;

  /// The size of every instruction, if they all have the same.
  virtual std::optional<unsigned> instructionBytes() const = 0;

  /// The most bytes that the code generator copies or fills without a call, if
  /// a store takes `storeBytes`.
  virtual uint64_t mostExpandedBytes(const llvm::MemIntrinsic &call,
                                     uint64_t storeBytes,
                                     bool optimize) const = 0;

  virtual bool isLongDouble(const llvm::Type &type) const = 0;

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
