// Looks functions up in the dynamic symbol tables of loaded modules. `dlsym`
// would do, but it discards the message that the program's next `dlerror` is to
// return, and it takes locks and allocates.

#ifndef BOUGH_RT_SYMBOLS_H
#define BOUGH_RT_SYMBOLS_H

#include "rt/FindObject.h"
#include "rt/Text.h"

#include <link.h>
#include <sys/auxv.h>

namespace bough::rt {

/// The module that holds an address, or null.
inline const link_map *moduleAround(const void *address) {
  dl_find_object object;
  return findObject(address, object) ? object.dlfo_link_map : nullptr;
}

class SymbolTable {
public:
  explicit SymbolTable(const link_map &module) : module(module) {}

  /// The default version of a function that the module exports, or null.
  void *find(const char *name) const {
    if (const auto *words = table<uint32_t>(DT_GNU_HASH))
      return findByGnuHash(words, name);
    // The older kind of hash table is rare, and gives the number of symbols.
    const auto *words = table<uint32_t>(DT_HASH);
    for (uint32_t index = 0; words && index < words[1]; ++index)
      if (void *function = definition(index, name))
        return function;
    return nullptr;
  }

private:
  template <typename T>
  const T *table(Elf64_Sxword tag) const {
    for (const Elf64_Dyn *entry = module.l_ld; entry && entry->d_tag; ++entry) {
      // The loader relocates these entries only if they are writable.
      if (const Elf64_Addr address = entry->d_un.d_ptr; entry->d_tag == tag)
        return reinterpret_cast<const T *>(
            address < module.l_addr ? module.l_addr + address : address);
    }
    return nullptr;
  }

  void *findByGnuHash(const uint32_t *words, const char *name) const {
    const uint32_t bucketCount = words[0], firstSymbol = words[1];
    const uint32_t *buckets = words + 4 + size_t{2} * words[2];
    const uint32_t *hashes = buckets + bucketCount;
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; ++letter)
      hash = hash * 33 + static_cast<uint8_t>(*letter);
    for (uint32_t index = bucketCount ? buckets[hash % bucketCount] : 0; index;
         ++index) {
      // The lowest bit marks the last symbol of a bucket.
      const uint32_t other = hashes[index - firstSymbol];
      if (void *function =
              (other | 1) == (hash | 1) ? definition(index, name) : nullptr)
        return function;
      if (other & 1)
        break;
    }
    return nullptr;
  }

  void *definition(uint32_t index, const char *name) const {
    constexpr Elf64_Versym NotDefault = 0x8000;
    const Elf64_Sym &symbol = table<Elf64_Sym>(DT_SYMTAB)[index];
    const auto *versions = table<Elf64_Versym>(DT_VERSYM);
    if (symbol.st_shndx == SHN_UNDEF ||
        (versions && versions[index] & NotDefault) ||
        !equal(table<char>(DT_STRTAB) + symbol.st_name, name))
      return nullptr;
    auto *address = reinterpret_cast<void *>(module.l_addr + symbol.st_value);
    if (ELF64_ST_TYPE(symbol.st_info) != STT_GNU_IFUNC)
      return address;
    // On AArch64 a resolver is told what the processor can do.
    return reinterpret_cast<void *(*)(uint64_t)>(address)(getauxval(AT_HWCAP));
  }

  const link_map &module;
};

} // namespace bough::rt

#endif
