#include "symbolize/Exports.h"

#include "symbolize/DebugFiles.h"

using namespace llvm;

namespace bough {

static std::unordered_set<std::string> readFunctions(const ModuleFile &module) {
  std::string problem;
  std::optional<ElfFile> file = findBinary(module, problem);
  if (!file)
    file = ElfFile::open(module.path);
  if (!file)
    return {};

  const object::ELFObjectFileBase &elf = file->elf();
  std::unordered_set<std::string> names;
  for (const auto symbols : {elf.getDynamicSymbolIterators(), elf.symbols()})
    for (const object::ELFSymbolRef symbol : symbols) {
      const auto flags = expectedToOptional(symbol.getFlags());
      const auto name = expectedToOptional(symbol.getName());
      if (flags && name && !(*flags & object::SymbolRef::SF_Undefined) &&
          (*flags &
           (object::SymbolRef::SF_Global | object::SymbolRef::SF_Hidden)) &&
          symbol.getELFType() != ELF::STT_OBJECT)
        names.emplace(*name);
    }
  return names;
}

bool Exports::defines(const ModuleFile &module, const std::string &function) {
  const auto [entry, isNew] = namesByPath.try_emplace(module.path);
  if (isNew)
    entry->second = readFunctions(module);
  return entry->second.contains(function);
}

} // namespace bough
