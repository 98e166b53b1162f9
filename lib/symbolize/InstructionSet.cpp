#include "symbolize/InstructionSet.h"

namespace bough {

const InstructionSet *InstructionSet::of(const ElfFile &file) {
  switch (file.elf().getEMachine()) {
  case llvm::ELF::EM_AARCH64:
    return &aarch64();
  case llvm::ELF::EM_X86_64:
    return &x86();
  default:
    return nullptr;
  }
}

} // namespace bough
