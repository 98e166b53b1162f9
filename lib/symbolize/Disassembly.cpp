#include "symbolize/Disassembly.h"

#include "support/Text.h"
#include "symbolize/InstructionSet.h"

#include "llvm-c/Disassembler.h"

#include <algorithm>

namespace bough {

std::vector<MachineInstruction> disassemble(const Binary &binary,
                                            std::uint64_t inside) {
  const InstructionSet *set = binary.instructionSet();
  if (!set)
    return {};
  const std::unique_ptr<void, void (*)(void *)> disassembler(
      set->createDisassembler(), LLVMDisasmDispose);
  LLVMSetDisasmOptions(disassembler.get(), LLVMDisassembler_Option_PrintImmHex);

  std::vector<MachineInstruction> instructions;
  auto [address, code] = binary.functionAround(inside);
  while (code.size() >= set->leastBytes()) {
    char text[256] = "(bad)";
    const std::size_t bytes = std::max(
        set->leastBytes(),
        LLVMDisasmInstruction(
            disassembler.get(),
            reinterpret_cast<uint8_t *>(const_cast<char *>(code.data())),
            code.size(), address, text, sizeof text));
    std::string line(trim(text));
    std::ranges::replace(line, '\t', ' ');
    const auto points = binary.sourceAt(address);
    instructions.push_back({address, set->withTarget(line, address, bytes),
                            points.empty() ? "" : points.back().file,
                            points.empty() ? 0 : points.back().line});
    address += bytes;
    code.remove_prefix(bytes);
  }
  return instructions;
}

} // namespace bough
