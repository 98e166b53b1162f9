// All that the library knows of processors. The instruction set is chosen by
// the file that is being read, since a recording may come from another kind of
// machine than the one that reads it.

#ifndef BOUGH_SYMBOLIZE_INSTRUCTIONSET_H
#define BOUGH_SYMBOLIZE_INSTRUCTIONSET_H

#include "symbolize/DebugFiles.h"

namespace bough {

class InstructionSet {
public:
  /// Null if the file is for a machine that Bough does not run on.
  static const InstructionSet *of(const ElfFile &file);

  virtual ~InstructionSet() = default;

  /// The types of relocation that put a function's address into a pointer.
  struct Relocations {
    uint32_t forStub, forCode;
    uint32_t resolved; ///< The addend is the code that picks the function.
  };
  virtual Relocations relocations() const = 0;

  struct Call {
    uint64_t target;
    bool isThroughPointer; ///< Then the target is that pointer's address.
  };
  /// The call that ends at `address`, if it is one that says where it goes.
  virtual std::optional<Call> callBefore(const ElfFile &file,
                                         uint64_t address) const = 0;

  /// The address of the pointer that a linker's stub jumps through, if the
  /// instruction at `address` is in one.
  virtual std::optional<uint64_t> pointerOfStub(const ElfFile &file,
                                                uint64_t address) const = 0;

  virtual bool followsSystemCall(const ElfFile &file,
                                 uint64_t address) const = 0;

  /// Returns an `LLVMDisasmContextRef` that knows every extension.
  virtual void *createDisassembler() const = 0;
  /// How many bytes to skip if an instruction cannot be decoded.
  virtual size_t leastBytes() const = 0;
  /// LLVM prints a branch with its distance, which is hard to follow. This
  /// replaces the distance by the target in `text`, which is that of an
  /// instruction of `bytes` bytes at `address`.
  virtual std::string withTarget(std::string text, uint64_t address,
                                 size_t bytes) const = 0;

private:
  static const InstructionSet &aarch64();
  static const InstructionSet &x86();
};

} // namespace bough

#endif
