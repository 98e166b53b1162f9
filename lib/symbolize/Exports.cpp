#include "symbolize/Exports.h"

#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace bough {

static std::unordered_set<std::string> readFunctions(const std::string &path) {
  if (!sys::fs::is_regular_file(path))
    return {};
  const auto file =
      expectedToOptional(object::ObjectFile::createObjectFile(path));
  const auto *elf =
      file ? dyn_cast<object::ELFObjectFileBase>(file->getBinary()) : nullptr;
  if (!elf)
    return {};

  std::unordered_set<std::string> names;
  for (const auto symbols : {elf->getDynamicSymbolIterators(), elf->symbols()})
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

bool Exports::defines(const std::string &path, const std::string &function) {
  const auto [entry, isNew] = namesByPath.try_emplace(path);
  if (isNew)
    entry->second = readFunctions(path);
  return entry->second.contains(function);
}

} // namespace bough
