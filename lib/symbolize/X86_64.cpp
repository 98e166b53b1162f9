#include "symbolize/InstructionSet.h"

#include "llvm-c/Disassembler.h"
#include "llvm/Support/Endian.h"

#include <fmt/format.h>

// Declare only this target's initializers, so that no other target is linked
// in.
extern "C" {
void LLVMInitializeX86TargetInfo();
void LLVMInitializeX86TargetMC();
void LLVMInitializeX86Disassembler();
}

using namespace llvm;

namespace bough {
namespace {

constexpr size_t DistanceBytes = 4;

int32_t distanceAt(const char *code) { return support::endian::read32le(code); }

class X86 : public InstructionSet {
public:
  Relocations relocations() const override {
    return {ELF::R_X86_64_JUMP_SLOT, ELF::R_X86_64_GLOB_DAT,
            ELF::R_X86_64_IRELATIVE};
  }

  std::optional<Call> callBefore(const ElfFile &file,
                                 uint64_t address) const override {
    constexpr StringRef Direct = "\xe8", ThroughPointer = "\xff\x15";
    constexpr size_t Bytes = ThroughPointer.size() + DistanceBytes;
    const StringRef code = file.code(address - Bytes, Bytes);
    if (code.size() != Bytes)
      return std::nullopt;
    const StringRef opcode = code.drop_back(DistanceBytes);
    if (opcode != ThroughPointer && !opcode.ends_with(Direct))
      return std::nullopt;
    return Call{address + distanceAt(opcode.end()), opcode == ThroughPointer};
  }

  std::optional<uint64_t> pointerOfStub(const ElfFile &file,
                                        uint64_t address) const override {
    constexpr size_t StubBytes = 16;
    constexpr StringRef BranchTarget = "\xf3\x0f\x1e\xfa", BoundPrefix = "\xf2",
                        JumpThroughPointer = "\xff\x25";
    const StringRef code = file.code(address, StubBytes);
    StringRef rest = code;
    rest.consume_front(BranchTarget);
    rest.consume_front(BoundPrefix);
    if (!rest.consume_front(JumpThroughPointer) || rest.size() < DistanceBytes)
      return std::nullopt;
    const uint64_t end = address + (code.size() - rest.size()) + DistanceBytes;
    return end + distanceAt(rest.data());
  }

  bool followsSystemCall(const ElfFile &file, uint64_t address) const override {
    constexpr StringRef SystemCall = "\x0f\x05";
    return file.code(address - SystemCall.size(), SystemCall.size()) ==
           SystemCall;
  }

  void *createDisassembler() const override {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86Disassembler();
    return LLVMCreateDisasm("x86_64-linux-gnu", nullptr, 0, nullptr, nullptr);
  }

  size_t leastBytes() const override { return 1; }

  std::string withTarget(std::string text, uint64_t address,
                         size_t bytes) const override {
    const size_t at = text.find(' ');
    if (!(text.starts_with('j') || text.starts_with("call")) ||
        at == std::string::npos || text[at + 1] == '*')
      return text;
    return fmt::format("{} {:#x}", text.substr(0, at),
                       address + bytes +
                           std::strtoll(text.c_str() + at, nullptr, 0));
  }
};

} // namespace

const InstructionSet &InstructionSet::x86() {
  static const X86 set;
  return set;
}

} // namespace bough
