#include "symbolize/Disassembly.h"

#include "support/Text.h"

#include "llvm-c/Disassembler.h"

#include <algorithm>
#include <fmt/core.h>

// These alone, so that no other target is linked in.
extern "C" {
void LLVMInitializeX86TargetInfo();
void LLVMInitializeX86TargetMC();
void LLVMInitializeX86Disassembler();
}

namespace bough {

std::vector<MachineInstruction> disassemble(const Binary &binary,
                                            std::uint64_t inside) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86Disassembler();
  const std::unique_ptr<void, void (*)(void *)> disassembler(
      LLVMCreateDisasm("x86_64-linux-gnu", nullptr, 0, nullptr, nullptr),
      LLVMDisasmDispose);
  LLVMSetDisasmOptions(disassembler.get(), LLVMDisassembler_Option_PrintImmHex);

  std::vector<MachineInstruction> instructions;
  auto [address, code] = binary.functionAround(inside);
  while (!code.empty()) {
    char text[256] = "(bad)";
    const std::size_t bytes = std::max<std::size_t>(
        1, LLVMDisasmInstruction(
               disassembler.get(),
               reinterpret_cast<uint8_t *>(const_cast<char *>(code.data())),
               code.size(), address, text, sizeof text));
    std::string line(trim(text));
    std::ranges::replace(line, '\t', ' ');
    // The printer gives a branch's distance, which no reader can follow.
    if (const std::size_t at = line.find(' ');
        (line[0] == 'j' || line.starts_with("call")) &&
        at != std::string::npos && line[at + 1] != '*')
      line = fmt::format("{} {:#x}", line.substr(0, at),
                         address + bytes +
                             std::strtoll(line.c_str() + at, nullptr, 0));
    const auto points = binary.sourceAt(address);
    instructions.push_back({address, line,
                            points.empty() ? "" : points.back().file,
                            points.empty() ? 0 : points.back().line});
    address += bytes;
    code.remove_prefix(bytes);
  }
  return instructions;
}

} // namespace bough
