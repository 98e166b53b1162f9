#include "symbolize/DebugFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>
#include <fmt/format.h>

using namespace llvm;

namespace bough {
namespace {

using Path = std::filesystem::path;
using Paths = std::vector<Path>;

Paths usersFolders() {
  Paths folders;
  if (const char *list = std::getenv("BOUGH_DEBUG_PATH"))
    for (const StringRef folder : split(list, ':'))
      if (!folder.empty())
        folders.emplace_back(folder.str());
  return folders;
}

/// The folders that are laid out like the root, and have a `.build-id`.
Paths debugRoots() {
  Paths roots = usersFolders();
  roots.emplace_back("/usr/lib/debug");
  return roots;
}

/// What a file is called in the places that go by build ID.
struct Role {
  const char *extension, *inPerfsCache, *inDebuginfodsCache;
};
constexpr Role Executable{"", "elf", "executable"},
    DebugInformation{".debug", "debug", "debuginfo"};

void addByBuildId(Paths &places, const std::string &id, const Role &role) {
  if (id.size() <= 2)
    return;
  const Path entry = Path(".build-id") / id.substr(0, 2) / id.substr(2);
  for (const Path &root : debugRoots())
    places.push_back((root / entry) += role.extension);
  if (const char *home = std::getenv("HOME")) {
    places.push_back(Path(home) / ".debug" / entry / role.inPerfsCache);
    places.push_back(Path(home) / ".cache/debuginfod_client" / id /
                     role.inDebuginfodsCache);
  }
}

void addByName(Paths &places, const Path &path) {
  for (const Path &folder : usersFolders())
    places.push_back(folder / path.filename());
  for (const Path &root : debugRoots())
    places.push_back(root / path.relative_path());
}

bool isRecorded(const ElfFile &file, const ModuleFile &module) {
  if (!module.buildId.empty())
    return file.buildId() == module.buildId;
  sys::fs::file_status status;
  return !sys::fs::status(file.path(), status) &&
         status.getSize() == module.fileBytes &&
         status.getLastModificationTime().time_since_epoch() ==
             std::chrono::nanoseconds(module.modifiedNanos);
}

bool hasCode(const ElfFile &file) {
  return any_of(file.elf().sections(), [](object::SectionRef section) {
    return section.isText() && !section.isVirtual();
  });
}

/// The content of `.gnu_debuglink`.
struct DebugLink {
  std::string name;
  uint32_t checksum;
};

std::optional<DebugLink> debugLinkOf(const ElfFile &binary) {
  const auto section = binary.section(".gnu_debuglink");
  const auto bytes =
      section ? expectedToOptional(section->getContents()) : std::nullopt;
  if (!bytes)
    return {};
  const DataExtractor data(*bytes, binary.elf().isLittleEndian(), 0);
  uint64_t offset = 0;
  const StringRef name = data.getCStrRef(&offset);
  offset = alignTo(offset, sizeof(uint32_t));
  return DebugLink{name.str(), data.getU32(&offset)};
}

Paths placesOfDebugFile(const ModuleFile &module,
                        const std::optional<ElfFile> &binary,
                        const std::optional<DebugLink> &link) {
  Paths places;
  addByBuildId(places, module.buildId, DebugInformation);
  const auto addAround = [&](const Path &beside) {
    places.push_back(beside);
    places.push_back(beside.parent_path() / ".debug" / beside.filename());
    addByName(places, beside);
  };
  if (link) {
    std::error_code ignored;
    // A library is usually loaded through a symbolic link.
    for (const Path &path :
         {std::filesystem::canonical(binary->path(), ignored),
          Path(module.path)})
      addAround(path.parent_path() / Path(link->name).filename());
  }
  // Without a link, only a build ID can tell that a file is the right one.
  if (!module.buildId.empty()) {
    addAround(module.path + ".debug");
    addByName(places, module.path);
  }
  return places;
}

} // namespace

std::optional<ElfFile> ElfFile::open(const std::string &path) {
  if (!sys::fs::is_regular_file(path))
    return {};
  auto file = expectedToOptional(object::ObjectFile::createObjectFile(path));
  if (!file || !file->getBinary()->isELF())
    return {};
  ElfFile result;
  result.file = std::move(*file);
  return result;
}

std::string ElfFile::buildId() const {
  return toHex(object::getBuildID(&elf()), /*LowerCase=*/true);
}

std::optional<object::SectionRef> ElfFile::section(StringRef name) const {
  for (const object::SectionRef section : elf().sections())
    if (expectedToOptional(section.getName()) == name)
      return section;
  return {};
}

StringRef ElfFile::code(uint64_t address, size_t bytes) const {
  for (const object::SectionRef section : elf().sections())
    if (const uint64_t offset = address - section.getAddress();
        section.isText() && offset < section.getSize())
      if (const auto content = expectedToOptional(section.getContents()))
        return content->substr(offset, bytes);
  return {};
}

std::optional<ElfFile> findBinary(const ModuleFile &module,
                                  std::string &problem) {
  std::optional<ElfFile> inPlace = ElfFile::open(module.path);
  if (inPlace && isRecorded(*inPlace, module))
    return inPlace;

  Paths places;
  addByName(places, module.path);
  addByBuildId(places, module.buildId, Executable);
  std::string other;
  for (const Path &place : places) {
    std::optional<ElfFile> file = ElfFile::open(place);
    if (!file || !hasCode(*file))
      continue;
    if (isRecorded(*file, module))
      return file;
    other = place;
  }
  problem = inPlace ? "has been rebuilt since it was recorded"
            : sys::fs::is_regular_file(module.path) ? "cannot be read"
                                                    : "is no longer there";
  if (!other.empty())
    problem += fmt::format(" ({} is another build)", other);
  return {};
}

std::optional<ElfFile> findDebugFile(const ModuleFile &module,
                                     const std::optional<ElfFile> &binary,
                                     std::set<std::string> &warnings) {
  const auto link = binary ? debugLinkOf(*binary) : std::nullopt;
  const auto belongs = [&](const ElfFile &file) {
    const std::string id = file.buildId();
    if (!id.empty() && !module.buildId.empty())
      return id == module.buildId;
    return link &&
           crc32(arrayRefFromStringRef(file.elf().getData())) == link->checksum;
  };

  std::optional<ElfFile> withSymbolsOnly;
  std::set<std::string> refusals;
  for (const Path &place : placesOfDebugFile(module, binary, link)) {
    if (!sys::fs::is_regular_file(place.string()) ||
        sys::fs::equivalent(place.string(), module.path))
      continue;
    std::optional<ElfFile> file = ElfFile::open(place);
    if (!file || !belongs(*file))
      refusals.insert(fmt::format(
          "{} is not used: it {} {}", place.lexically_normal().string(),
          file ? "does not match the recorded build of"
               : "cannot be read as the debug information of",
          module.path));
    else if (file->hasDwarf())
      return file;
    else if (file->hasSymbolTable())
      withSymbolsOnly = std::move(file);
  }
  warnings.merge(refusals);
  return withSymbolsOnly;
}

std::string findSplitFile(const std::string &name,
                          ArrayRef<std::string> neighbours) {
  Paths places;
  addByName(places, name);
  for (const std::string &neighbour : neighbours)
    places.push_back(Path(neighbour).parent_path() / Path(name).filename());
  for (const Path &place : places)
    if (sys::fs::is_regular_file(place.string()))
      return place;
  return "";
}

} // namespace bough
