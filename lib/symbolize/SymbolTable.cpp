#include "symbolize/SymbolTable.h"

using namespace llvm;

namespace bough {
namespace {

struct Candidate : SymbolTable::Symbol {
  bool isLocal;
  /// An old version, which only programs that were linked long ago can use.
  bool isObsolete;
  /// Assembly often gives no size. Then `bytes` reaches to the section's end.
  bool isUnsized;

  bool isMangled() const { return name.starts_with("_Z"); }
  /// The lower, the more likely this is the name that a caller wrote.
  auto obscurity() const {
    const size_t underscores = isMangled() ? 0 : name.find_first_not_of('_');
    return std::tuple(isUnsized, isLocal, underscores, isObsolete, name.size());
  }
};

bool comesFirst(const Candidate &left, const Candidate &right) {
  if (left.address != right.address)
    return left.address < right.address;
  if (left.obscurity() != right.obscurity())
    return left.obscurity() < right.obscurity();
  if (left.isMangled() != right.isMangled())
    return right.isMangled();
  // A constructor C1 or destructor D1 is an alias, and its C2 or D2 is the name
  // that frames and debug information have.
  return left.isMangled() ? left.name > right.name : left.name < right.name;
}

/// The bytes from a symbol to the end of its section, if that holds code.
uint64_t codeAfter(const object::ELFSymbolRef &symbol, uint64_t address) {
  const auto section = expectedToOptional(symbol.getSection());
  if (!section || *section == symbol.getObject()->section_end() ||
      !(*section)->isText())
    return 0;
  const uint64_t offset = address - (*section)->getAddress();
  return offset < (*section)->getSize() ? (*section)->getSize() - offset : 0;
}

std::optional<Candidate> read(const object::ELFSymbolRef &symbol) {
  const auto address = expectedToOptional(symbol.getAddress());
  const auto versioned = expectedToOptional(symbol.getName());
  if (!address || !*address || !versioned ||
      !is_contained<unsigned>(
          {ELF::STT_FUNC, ELF::STT_GNU_IFUNC, ELF::STT_OBJECT, ELF::STT_NOTYPE},
          symbol.getELFType()))
    return {};
  const bool isLocal = symbol.getBinding() == ELF::STB_LOCAL,
             isUnsized = symbol.getSize() == 0;
  // This is a label within a function, or a mark that an assembler has left.
  if (isLocal && isUnsized && symbol.getELFType() == ELF::STT_NOTYPE)
    return {};
  auto [name, version] = versioned->split('@');
  name.consume_front("__GI_"); // glibc's alias for calls from within itself.
  const uint64_t bytes =
      isUnsized ? codeAfter(symbol, *address) : symbol.getSize();
  if (name.empty() || !bytes)
    return {};
  return Candidate{{*address, bytes, name},
                   isLocal,
                   !version.empty() && !version.starts_with("@"),
                   isUnsized};
}

void addCandidates(const object::ELFObjectFileBase &elf,
                   std::vector<Candidate> &candidates) {
  for (const object::ELFSymbolRef symbol : elf.symbols())
    if (const auto candidate = read(symbol))
      candidates.push_back(*candidate);

  const auto versions = expectedToOptional(elf.readDynsymVersions())
                            .value_or(std::vector<object::VersionEntry>());
  for (const auto &[index, symbol] :
       enumerate(elf.getDynamicSymbolIterators())) {
    auto candidate = read(symbol);
    // The dynamic table omits many functions, so the distance to the next
    // symbol says nothing about the size of this one.
    if (!candidate || candidate->isUnsized)
      continue;
    candidate->isObsolete = index < versions.size() &&
                            !versions[index].Name.empty() &&
                            !versions[index].IsVerDef;
    candidates.push_back(*candidate);
  }
}

} // namespace

SymbolTable::SymbolTable(ArrayRef<const ElfFile *> files) {
  std::vector<Candidate> candidates;
  for (const ElfFile *file : files)
    addCandidates(file->elf(), candidates);
  sort(candidates, comesFirst);

  uint64_t coveredUpTo = 0;
  for (const Candidate &candidate : candidates) {
    if ((!symbols.empty() && symbols.back().address == candidate.address) ||
        (candidate.isUnsized && candidate.address < coveredUpTo))
      continue;
    symbols.push_back({candidate.address, candidate.bytes, candidate.name});
    if (!candidate.isUnsized)
      coveredUpTo = candidate.address + candidate.bytes;
  }
  for (size_t next = 1; next < symbols.size(); ++next) {
    Symbol &symbol = symbols[next - 1];
    symbol.bytes =
        std::min(symbol.bytes, symbols[next].address - symbol.address);
  }
}

const SymbolTable::Symbol *SymbolTable::around(uint64_t address) const {
  const auto after =
      std::ranges::upper_bound(symbols, address, {}, &Symbol::address);
  if (after == symbols.begin())
    return nullptr;
  const Symbol &found = *std::prev(after);
  return address - found.address < found.bytes ? &found : nullptr;
}

} // namespace bough
