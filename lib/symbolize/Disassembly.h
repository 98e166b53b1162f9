#ifndef BOUGH_SYMBOLIZE_DISASSEMBLY_H
#define BOUGH_SYMBOLIZE_DISASSEMBLY_H

#include "symbolize/Symbolizer.h"

namespace bough {

struct MachineInstruction {
  std::uint64_t address;
  std::string text, file;
  std::uint32_t line;
};

/// The whole machine function that holds the address `inside`.
std::vector<MachineInstruction> disassemble(const Binary &binary,
                                            std::uint64_t inside);

} // namespace bough

#endif
