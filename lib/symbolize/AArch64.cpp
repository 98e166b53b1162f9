#include "symbolize/InstructionSet.h"

#include "llvm-c/Disassembler.h"
#include "llvm/Support/Endian.h"

#include <fmt/format.h>

// Declare only this target's initializers, so that no other target is linked
// in.
extern "C" {
void LLVMInitializeAArch64TargetInfo();
void LLVMInitializeAArch64TargetMC();
void LLVMInitializeAArch64Disassembler();
}

using namespace llvm;

namespace bough {
namespace {

constexpr uint64_t Width = 4;
/// What `adrp` counts in, whatever the kernel's pages are.
constexpr uint64_t PageBytes = 4096;

class Instruction {
public:
  /// Where there is no code, the word is 0, which is no instruction.
  Instruction(const ElfFile &file, uint64_t address) : address(address) {
    if (const StringRef code = file.code(address, Width); code.size() == Width)
      word = support::endian::read32le(code.data());
  }

  bool isCall() const { return matches(0xfc000000, 0x94000000); }
  bool isCallOfRegister() const { return matches(0xfffffc1f, 0xd63f0000); }
  bool isJumpToRegister() const { return matches(0xfffffc1f, 0xd61f0000); }
  bool isBranchTarget() const { return matches(0xffffff3f, 0xd503241f); }
  bool isSystemCall() const { return matches(0xffe0001f, 0xd4000001); }
  bool findsPage() const { return matches(0x9f000000, 0x90000000); }
  bool loadsPointer() const { return matches(0xffc00000, 0xf9400000); }

  unsigned destination() const { return field(0, 5); }
  unsigned source() const { return field(5, 5); }
  uint64_t callee() const {
    return address + Width * SignExtend64<26>(field(0, 26));
  }
  uint64_t page() const {
    return alignDown(address, PageBytes) +
           PageBytes * SignExtend64<21>(field(5, 19) << 2 | field(29, 2));
  }
  uint64_t offset() const { return sizeof(uint64_t) * field(10, 12); }

private:
  bool matches(uint32_t mask, uint32_t bits) const {
    return (word & mask) == bits;
  }
  uint32_t field(unsigned first, unsigned bits) const {
    return word >> first & maskTrailingOnes<uint32_t>(bits);
  }

  uint64_t address;
  uint32_t word = 0;
};

/// The address from which the `adrp` at `address` and the `ldr` after it load
/// the register `destination`.
std::optional<uint64_t> pointerLoadedAt(const ElfFile &file, uint64_t address,
                                        unsigned destination) {
  const Instruction first(file, address), second(file, address + Width);
  if (!first.findsPage() || !second.loadsPointer() ||
      second.source() != first.destination() ||
      second.destination() != destination)
    return std::nullopt;
  return first.page() + second.offset();
}

class AArch64 : public InstructionSet {
public:
  Relocations relocations() const override {
    return {ELF::R_AARCH64_JUMP_SLOT, ELF::R_AARCH64_GLOB_DAT,
            ELF::R_AARCH64_IRELATIVE};
  }

  std::optional<Call> callBefore(const ElfFile &file,
                                 uint64_t address) const override {
    const Instruction call(file, address - Width);
    if (call.isCall())
      return Call{call.callee(), false};
    if (call.isCallOfRegister())
      if (const auto pointer =
              pointerLoadedAt(file, address - 3 * Width, call.source()))
        return Call{*pointer, true};
    return std::nullopt;
  }

  /// A stub is `adrp x16`, `ldr x17`, `add x16` and `br x17`. With branch
  /// protection, `bti` may come first and `autia1716` before the last.
  std::optional<uint64_t> pointerOfStub(const ElfFile &file,
                                        uint64_t address) const override {
    constexpr unsigned Target = 17, MostInstructions = 5;
    if (Instruction(file, address).isBranchTarget())
      address += Width;
    for (unsigned back = 0; back < MostInstructions; ++back, address -= Width) {
      if (back && Instruction(file, address).isJumpToRegister())
        break;
      if (const auto pointer = pointerLoadedAt(file, address, Target))
        return pointer;
    }
    return std::nullopt;
  }

  bool followsSystemCall(const ElfFile &file, uint64_t address) const override {
    return Instruction(file, address - Width).isSystemCall();
  }

  void *createDisassembler() const override {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64Disassembler();
    return LLVMCreateDisasmCPUFeatures("aarch64-linux-gnu", "", "+all", nullptr,
                                       0, nullptr, nullptr);
  }

  size_t leastBytes() const override { return Width; }

  std::string withTarget(std::string text, uint64_t address,
                         size_t /*bytes*/) const override {
    const StringRef mnemonic = StringRef(text).take_until(
        [](char letter) { return letter == ' ' || letter == '.'; });
    const size_t at = text.rfind('#');
    if (at == std::string::npos ||
        !is_contained(
            {"adr", "adrp", "b", "bc", "bl", "cbnz", "cbz", "tbnz", "tbz"},
            mnemonic))
      return text;
    const uint64_t base =
        mnemonic == "adrp" ? alignDown(address, PageBytes) : address;
    return fmt::format("{}{:#x}", text.substr(0, at),
                       base + std::strtoll(text.c_str() + at + 1, nullptr, 0));
  }
};

} // namespace

const InstructionSet &InstructionSet::aarch64() {
  static const AArch64 set;
  return set;
}

} // namespace bough
