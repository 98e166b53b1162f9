#include "symbolize/Symbolizer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace bough {

struct Binary::State {
  struct Symbol {
    uint64_t bytes;
    StringRef name;
  };

  object::OwningBinary<object::ObjectFile> file;
  std::map<uint64_t, Symbol> symbols;
  std::unique_ptr<DWARFContext> dwarf;
  DenseMap<uint64_t, std::vector<SourcePoint>> sources;

  template <typename Symbols>
  void addSymbols(Symbols &&all) {
    for (const object::ELFSymbolRef symbol : all) {
      const auto address = expectedToOptional(symbol.getAddress());
      const auto name = expectedToOptional(symbol.getName());
      if (address && name && symbol.getSize() &&
          (symbol.getELFType() == ELF::STT_FUNC ||
           symbol.getELFType() == ELF::STT_OBJECT))
        symbols.try_emplace(*address, Symbol{symbol.getSize(), *name});
    }
  }

  const std::pair<const uint64_t, Symbol> *
  symbolAround(uint64_t address) const {
    const auto after = symbols.upper_bound(address);
    if (after == symbols.begin())
      return nullptr;
    const auto &found = *std::prev(after);
    return address - found.first < found.second.bytes ? &found : nullptr;
  }

  std::vector<SourcePoint> lookUp(uint64_t address) const {
    const DIInliningInfo frames = dwarf->getInliningInfoForAddress(
        {address, object::SectionedAddress::UndefSection},
        {DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
         DINameKind::LinkageName});
    std::vector<SourcePoint> points;
    for (const unsigned index : reverse(seq(frames.getNumberOfFrames()))) {
      const DILineInfo &frame = frames.getFrame(index);
      SmallString<256> path(
          frame.FileName == DILineInfo::BadString ? "" : frame.FileName);
      sys::path::remove_dots(path, /*remove_dot_dot=*/true);
      StringRef name = frame.FunctionName;
      for (StringRef coroutinePart :
           {".resume", ".destroy", ".cleanup", ".noalloc"})
        name.consume_back(coroutinePart);
      points.push_back({name.str(), path.str().str(), frame.Line,
                        DILocation::getBaseDiscriminatorFromDiscriminator(
                            frame.Discriminator)});
    }
    return points;
  }
};

Binary::Binary(const ModuleFile &module) {
  sys::fs::file_status status;
  if (sys::fs::status(module.path, status) ||
      !sys::fs::is_regular_file(status)) {
    trouble = "is no longer there";
    return;
  }
  auto file =
      expectedToOptional(object::ObjectFile::createObjectFile(module.path));
  const auto *elf =
      file ? dyn_cast<object::ELFObjectFileBase>(file->getBinary()) : nullptr;
  if (!elf) {
    trouble = "cannot be read";
    return;
  }
  const uint64_t modified =
      status.getLastModificationTime().time_since_epoch().count();
  if (module.buildId.empty() ? status.getSize() != module.fileBytes ||
                                   modified != module.modifiedNanos
                             : toHex(object::getBuildID(elf),
                                     /*LowerCase=*/true) != module.buildId) {
    trouble = "has been rebuilt since it was recorded";
    return;
  }

  state = std::make_unique<State>();
  state->file = std::move(*file);
  state->addSymbols(elf->symbols());
  state->addSymbols(elf->getDynamicSymbolIterators());
  state->dwarf =
      DWARFContext::create(*elf, DWARFContext::ProcessDebugRelocations::Ignore,
                           nullptr, "", consumeError, consumeError);
}

Binary::~Binary() = default;

bool Binary::hasLineTables() const {
  return state && state->dwarf->getNumCompileUnits();
}

std::string Binary::symbolAt(uint64_t address) const {
  return variableAt(address).first;
}

std::pair<std::string, uint64_t> Binary::variableAt(uint64_t address) const {
  const auto *symbol = state ? state->symbolAround(address) : nullptr;
  if (!symbol)
    return {};
  return {symbol->second.name.str(), address - symbol->first};
}

std::pair<uint64_t, std::string_view>
Binary::functionAround(uint64_t address) const {
  const auto *symbol = state ? state->symbolAround(address) : nullptr;
  if (!symbol)
    return {};
  for (const object::SectionRef section : state->file.getBinary()->sections())
    if (const uint64_t offset = symbol->first - section.getAddress();
        section.isText() && offset < section.getSize())
      if (const auto bytes = expectedToOptional(section.getContents()))
        return {symbol->first, bytes->substr(offset, symbol->second.bytes)};
  return {};
}

std::string_view Binary::codeBefore(uint64_t address, size_t bytes) const {
  if (!state)
    return {};
  for (const object::SectionRef section : state->file.getBinary()->sections())
    if (const uint64_t offset = address - bytes - section.getAddress();
        section.isText() && offset < section.getSize())
      if (const auto code = expectedToOptional(section.getContents()))
        return code->substr(offset, bytes);
  return {};
}

std::vector<SourcePoint> Binary::sourceAt(uint64_t address) const {
  // The highest addresses are the cache's own keys, and no code's.
  if (!hasLineTables() || address > INT64_MAX)
    return {};
  auto [entry, isNew] = state->sources.try_emplace(address);
  std::vector<SourcePoint> &points = entry->second;
  if (!isNew)
    return points;

  // Code merged from several lines has line 0, and with it loses its loop. The
  // nearest code before it that has a line in the same function stands in.
  constexpr uint64_t FarthestBytes = 96, StepBytes = 2;
  points = state->lookUp(address);
  for (uint64_t back = StepBytes; back <= std::min(FarthestBytes, address);
       back += StepBytes) {
    if (all_of(points, [](const SourcePoint &point) { return point.line; }))
      break;
    for (auto [point, earlier] : zip(points, state->lookUp(address - back))) {
      if (point.function != earlier.function)
        break;
      if (!point.line)
        point = earlier;
    }
  }
  return points;
}

} // namespace bough
