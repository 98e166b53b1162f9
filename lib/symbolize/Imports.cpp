#include "symbolize/Imports.h"

#include "symbolize/InstructionSet.h"

using namespace llvm;

namespace bough {

/// Within a module, a function such as `memcpy` that has a version for each
/// kind of processor is known by the address of the code that picks one.
static std::map<uint64_t, StringRef>
namesOfResolvers(const object::ELFObjectFileBase &elf) {
  const auto rank = [](StringRef name) {
    return std::pair(name.starts_with("_"), name.size());
  };
  std::map<uint64_t, StringRef> names;
  for (const auto symbols : {elf.getDynamicSymbolIterators(), elf.symbols()})
    for (const object::ELFSymbolRef symbol : symbols) {
      const auto address = expectedToOptional(symbol.getAddress());
      const auto name = expectedToOptional(symbol.getName());
      if (!address || !name || symbol.getELFType() != ELF::STT_GNU_IFUNC)
        continue;
      StringRef &best = names.try_emplace(*address, *name).first->second;
      if (rank(*name) < rank(best))
        best = *name;
    }
  return names;
}

Imports::Imports(const ElfFile &file) {
  const auto *object = dyn_cast<object::ELF64LEObjectFile>(&file.elf());
  const InstructionSet *set = InstructionSet::of(file);
  if (!object || !set)
    return;
  const InstructionSet::Relocations kinds = set->relocations();
  // `RelocationRef` would end the process over a damaged file.
  const auto &elf = object->getELFFile();
  const auto sections = expectedToOptional(elf.sections());
  if (!sections)
    return;
  std::map<uint64_t, StringRef> resolvers = namesOfResolvers(*object);
  for (const auto &section : *sections) {
    if (section.sh_type != ELF::SHT_RELA || section.sh_link >= sections->size())
      continue;
    const auto &symbols = (*sections)[section.sh_link];
    const auto text = expectedToOptional(elf.getStringTableForSymtab(symbols));
    const auto relocations = expectedToOptional(elf.relas(section));
    if (!relocations)
      continue;
    for (const auto &relocation : *relocations) {
      const uint32_t type = relocation.getType(/*isMips64EL=*/false);
      if (type == kinds.resolved)
        namesByPointer[relocation.r_offset] = resolvers[relocation.r_addend];
      if (!text || (type != kinds.forStub && type != kinds.forCode))
        continue;
      if (const auto symbol =
              expectedToOptional(elf.getRelocationSymbol(relocation, &symbols));
          symbol && *symbol)
        namesByPointer[relocation.r_offset] =
            expectedToOptional((*symbol)->getName(*text)).value_or("");
    }
  }
}

StringRef Imports::at(uint64_t pointer) const {
  const auto found = namesByPointer.find(pointer);
  return found == namesByPointer.end() ? "" : found->second;
}

} // namespace bough
