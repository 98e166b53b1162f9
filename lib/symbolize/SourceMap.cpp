#include "symbolize/SourceMap.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/Path.h"

#include <fmt/format.h>

using namespace llvm;

namespace bough {
namespace {

using LineTable = DWARFDebugLine::LineTable;

/// Ranges of addresses, which may overlap, each with what claims it.
template <typename Owner>
class Claims {
public:
  struct Claim {
    uint64_t begin, end;
    Owner owner;
    uint64_t reach = 0; ///< The greatest end of this claim and those before it.
  };

  void add(uint64_t begin, uint64_t end, Owner owner) {
    claims.push_back({begin, end, owner});
  }
  /// Has to be called after the last add().
  void finish() {
    std::ranges::stable_sort(claims, {}, &Claim::begin);
    uint64_t reach = 0;
    for (Claim &claim : claims)
      claim.reach = reach = std::max(reach, claim.end);
  }

  /// Claims that begin together come in the order in which they were added.
  SmallVector<Claim, 2> on(uint64_t address) const {
    SmallVector<Claim, 2> found;
    for (auto claim =
             std::ranges::upper_bound(claims, address, {}, &Claim::reach);
         claim != claims.end() && claim->begin <= address; ++claim)
      if (address < claim->end)
        found.push_back(*claim);
    return found;
  }

private:
  std::vector<Claim> claims;
};

struct Unit {
  DWARFUnit *skeleton;
  bool isParsed = false, lacksSplitPart = false;
  const LineTable *lines = nullptr;
  Claims<const DWARFDebugLine::Sequence *> sequences;
  Claims<DWARFDie> functions;

  /// Null if the unit has no code there.
  const DWARFDebugLine::Row *rowAt(uint64_t address) const {
    const auto claims = sequences.on(address);
    if (claims.empty())
      return nullptr;
    const DWARFDebugLine::Sequence &sequence = *claims.front().owner;
    const auto *rows = lines->Rows.data();
    return std::partition_point(rows + sequence.FirstRowIndex + 1,
                                rows + sequence.LastRowIndex,
                                [&](const DWARFDebugLine::Row &row) {
                                  return row.Address.Address <= address;
                                }) -
           1;
  }

  SourcePoint point(StringRef function, uint64_t file, uint32_t line,
                    uint32_t discriminator) const {
    std::string name;
    lines->getFileNameByIndex(
        file, skeleton->getCompilationDir(),
        DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, name);
    SmallString<256> path(name);
    sys::path::remove_dots(path, /*remove_dot_dot=*/true);
    for (StringRef coroutinePart :
         {".resume", ".destroy", ".cleanup", ".noalloc"})
      function.consume_back(coroutinePart);
    // The line may be that of an inlined function, whose loops are not these.
    const uint32_t scope =
        lacksSplitPart
            ? 0
            : DILocation::getBaseDiscriminatorFromDiscriminator(discriminator);
    return {function.str(), path.str().str(), line, scope,
            skeleton->getOffset()};
  }
};

/// The call that was inlined into `function` at `address`, if there is one.
DWARFDie inlinedCallAt(DWARFDie function, uint64_t address) {
  for (SmallVector<DWARFDie> scopes{function}; !scopes.empty();)
    for (const DWARFDie child : scopes.pop_back_val().children()) {
      if (child.getTag() == dwarf::DW_TAG_lexical_block)
        scopes.push_back(child);
      else if (child.getTag() == dwarf::DW_TAG_inlined_subroutine &&
               child.addressRangeContainsAddress(address))
        return child;
    }
  return {};
}

StringRef nameOf(DWARFDie function) {
  return function ? function.getSubroutineName(DINameKind::LinkageName) : "";
}

} // namespace

class SourceMap::State {
public:
  State(const ElfFile &file, const std::string &modulePath,
        const SymbolTable &symbols, std::set<std::string> &warnings)
      : neighbours{modulePath, file.path()}, symbols(symbols),
        warnings(warnings) {
    for (const object::SectionRef section : file.elf().sections())
      if (section.isText())
        code.add(section.getAddress(), section.getAddress() + section.getSize(),
                 section);
    code.finish();

    dwarf = DWARFContext::create(
        file.elf(), DWARFContext::ProcessDebugRelocations::Ignore, nullptr,
        findSplitFile(modulePath + ".dwp", neighbours), consumeError,
        consumeError);
    for (const auto &unit : dwarf->compile_units()) {
      addLive(unitsByAddress, unit->collectAddressRanges(), units.size());
      units.push_back({unit.get()});
    }
    unitsByAddress.finish();
  }

  bool empty() const { return units.empty(); }

  std::vector<SourcePoint> lookUp(uint64_t address) {
    const SymbolTable::Symbol *symbol = symbols.around(address);
    const Unit *bestUnit = nullptr;
    DWARFDie bestFunction;
    // Of copies of an inline function, the linker has kept the first.
    int bestFit = -1;
    for (const auto &claim : unitsByAddress.on(address)) {
      const Unit &unit = parse(units[claim.owner]);
      if (!unit.rowAt(address))
        continue;
      const auto offer = [&](DWARFDie function, int fit) {
        if (fit > bestFit)
          std::tie(bestUnit, bestFunction, bestFit) =
              std::tuple(&unit, function, fit);
      };
      // Line tables alone need not list a function that has nothing inlined.
      offer({}, 0);
      for (const auto &function : unit.functions.on(address))
        if (!symbol)
          offer(function.owner, 1);
        else if (function.begin <= symbol->address)
          offer(function.owner, 1 + (function.begin == symbol->address) +
                                    (nameOf(function.owner) == symbol->name));
    }
    if (!bestUnit)
      return {};
    return pointsIn(*bestUnit, bestFunction, symbol ? symbol->name : "",
                    address);
  }

private:
  bool isCode(uint64_t address) const { return !code.on(address).empty(); }

  template <typename Owner>
  void addLive(Claims<Owner> &claims, Expected<DWARFAddressRangesVector> ranges,
               Owner owner) const {
    if (!ranges)
      return consumeError(ranges.takeError());
    for (const DWARFAddressRange &range : *ranges)
      if (isCode(range.LowPC))
        claims.add(range.LowPC, range.HighPC, owner);
  }

  /// The unit with the functions, which `-gsplit-dwarf` puts in another file.
  DWARFUnit &fullUnitOf(Unit &unit) {
    const std::string name =
        dwarf::toString(unit.skeleton->getUnitDIE().find(
                            {dwarf::DW_AT_dwo_name, dwarf::DW_AT_GNU_dwo_name}),
                        "");
    if (name.empty())
      return *unit.skeleton;
    DWARFUnit *full =
        unit.skeleton
            ->getNonSkeletonUnitDIE(
                /*ExtractUnitDIEOnly=*/false, findSplitFile(name, neighbours))
            .getDwarfUnit();
    // With -fsplit-dwarf-inlining, the skeleton has all that is needed.
    unit.lacksSplitPart =
        full == unit.skeleton && !full->getUnitDIE().hasChildren();
    if (unit.lacksSplitPart && !std::exchange(hasWarned, true))
      warnings.insert(fmt::format(
          "split debug information of {}, such as {}, is missing or does not "
          "match, so time is not placed in inlined functions or loops there; "
          "counts are exact",
          neighbours.front(), name));
    return *full;
  }

  const Unit &parse(Unit &unit) {
    if (std::exchange(unit.isParsed, true))
      return unit;
    unit.lines = dwarf->getLineTableForUnit(unit.skeleton);
    if (!unit.lines)
      return unit;
    for (const DWARFDebugLine::Sequence &sequence : unit.lines->Sequences)
      if (isCode(sequence.LowPC))
        unit.sequences.add(sequence.LowPC, sequence.HighPC, &sequence);
    unit.sequences.finish();

    DWARFUnit &full = fullUnitOf(unit);
    for (const DWARFDebugInfoEntry &entry : full.dies())
      if (const DWARFDie die(&full, &entry); die.isSubprogramDIE())
        addLive(unit.functions, die.getAddressRanges(), die);
    unit.functions.finish();
    return unit;
  }

  static std::vector<SourcePoint> pointsIn(const Unit &unit, DWARFDie function,
                                           StringRef symbol, uint64_t address) {
    std::vector<SourcePoint> points;
    StringRef name = nameOf(function).empty() ? symbol : nameOf(function);
    while (function && (function = inlinedCallAt(function, address))) {
      uint32_t file = 0, line = 0, column = 0, discriminator = 0;
      function.getCallerFrame(file, line, column, discriminator);
      points.push_back(unit.point(name, file, line, discriminator));
      name = nameOf(function);
    }
    const DWARFDebugLine::Row &row = *unit.rowAt(address);
    points.push_back(unit.point(name, row.File, row.Line, row.Discriminator));
    return points;
  }

  /// The module's path, and that of the file with its DWARF.
  const std::vector<std::string> neighbours;
  const SymbolTable &symbols;
  std::set<std::string> &warnings;
  bool hasWarned = false;
  std::unique_ptr<DWARFContext> dwarf;
  Claims<object::SectionRef> code;
  std::vector<Unit> units;
  Claims<size_t> unitsByAddress;
};

SourceMap::SourceMap(const ElfFile &file, const std::string &modulePath,
                     const SymbolTable &symbols,
                     std::set<std::string> &warnings)
    : state(std::make_unique<State>(file, modulePath, symbols, warnings)) {}

SourceMap::~SourceMap() = default;

bool SourceMap::empty() const { return state->empty(); }

std::vector<SourcePoint> SourceMap::lookUp(uint64_t address) {
  return state->lookUp(address);
}

} // namespace bough
