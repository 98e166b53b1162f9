#include "symbolize/Symbolizer.h"

#include "symbolize/Imports.h"
#include "symbolize/InstructionSet.h"
#include "symbolize/SourceMap.h"

using namespace llvm;

namespace bough {

/// Each part is read when it is first needed. The DWARF of a large library
/// takes far longer than its symbols, and a file that is not stripped needs no
/// search for another.
struct Binary::State {
  ModuleFile module;
  std::optional<ElfFile> binary;
  std::set<std::string> warnings;
  DenseMap<uint64_t, std::vector<SourcePoint>> sources;

  const SymbolTable &symbols() {
    if (!symbolTable) {
      SmallVector<const ElfFile *, 2> files;
      if (binary)
        files.push_back(&*binary);
      if (!(binary && binary->hasSymbolTable()) && debugFile())
        files.push_back(debugFile());
      symbolTable.emplace(files);
    }
    return *symbolTable;
  }

  /// Null if there is no DWARF.
  SourceMap *sourceMap() {
    if (!map)
      if (const ElfFile *file =
              binary && binary->hasDwarf() ? &*binary : debugFile())
        map.emplace(*file, module.path, symbols(), warnings);
    return map && !map->empty() ? &*map : nullptr;
  }

  /// Needs the binary.
  const Imports &imports() {
    if (!importTable)
      importTable.emplace(*binary);
    return *importTable;
  }

private:
  const ElfFile *debugFile() {
    if (!std::exchange(hasSearched, true))
      detached = findDebugFile(module, binary, warnings);
    return detached ? &*detached : nullptr;
  }

  bool hasSearched = false;
  std::optional<ElfFile> detached;
  std::optional<SymbolTable> symbolTable;
  std::optional<SourceMap> map;
  std::optional<Imports> importTable;
};

Binary::Binary(const ModuleFile &module) : state(std::make_unique<State>()) {
  state->module = module;
  state->binary = findBinary(module, trouble);
}

Binary::~Binary() = default;

const std::set<std::string> &Binary::warnings() const {
  return state->warnings;
}

bool Binary::hasLineTables() const { return state->sourceMap(); }

std::string Binary::symbolAt(uint64_t address) const {
  return variableAt(address).first;
}

std::pair<std::string, uint64_t> Binary::variableAt(uint64_t address) const {
  const auto *symbol = state->symbols().around(address);
  if (!symbol)
    return {};
  return {symbol->name.str(), address - symbol->address};
}

std::pair<uint64_t, std::string_view>
Binary::functionAround(uint64_t address) const {
  const auto *symbol = state->symbols().around(address);
  if (!symbol)
    return {};
  return {symbol->address,
          state->binary ? state->binary->code(symbol->address, symbol->bytes)
                        : StringRef()};
}

const InstructionSet *Binary::instructionSet() const {
  return state->binary ? InstructionSet::of(*state->binary) : nullptr;
}

bool Binary::followsSystemCall(uint64_t address) const {
  const InstructionSet *set = instructionSet();
  return set && set->followsSystemCall(*state->binary, address);
}

std::pair<std::string, bool> Binary::calleeBefore(uint64_t address) const {
  const InstructionSet *set = instructionSet();
  const auto call =
      set ? set->callBefore(*state->binary, address) : std::nullopt;
  if (!call)
    return {};
  if (call->isThroughPointer)
    return {state->imports().at(call->target).str(), true};
  if (const auto *symbol = state->symbols().around(call->target))
    return {symbol->address == call->target ? symbol->name.str() : "", false};
  return {targetOfStub(call->target), true};
}

std::string Binary::targetOfStub(uint64_t address) const {
  const InstructionSet *set = instructionSet();
  const auto pointer =
      set ? set->pointerOfStub(*state->binary, address) : std::nullopt;
  return pointer ? state->imports().at(*pointer).str() : "";
}

std::vector<SourcePoint> Binary::sourceAt(uint64_t address) const {
  SourceMap *map = state->sourceMap();
  // DenseMap reserves the highest keys for itself. No code has such an address.
  if (!map || address > INT64_MAX)
    return {};
  auto [entry, isNew] = state->sources.try_emplace(address);
  std::vector<SourcePoint> &points = entry->second;
  if (!isNew)
    return points;

  // Code merged from several lines has line 0, and with it loses its loop. The
  // nearest code before it that has a line in the same function stands in.
  constexpr uint64_t FarthestBytes = 96, StepBytes = 2;
  points = map->lookUp(address);
  for (uint64_t back = StepBytes; back <= std::min(FarthestBytes, address);
       back += StepBytes) {
    if (all_of(points, [](const SourcePoint &point) { return point.line; }))
      break;
    for (auto [point, earlier] : zip(points, map->lookUp(address - back))) {
      if (point.function != earlier.function)
        break;
      if (!point.line)
        point = earlier;
    }
  }
  return points;
}

} // namespace bough
