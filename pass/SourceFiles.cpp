#include "pass/SourceFiles.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace llvm;

namespace bough {
namespace {

cl::list<std::string> systemFolders("bough-system-folder", cl::Hidden,
                                    cl::desc("A folder of system headers"));
cl::list<std::string> userFolders("bough-user-folder", cl::Hidden,
                                  cl::desc("A folder of the user's headers"));
cl::list<std::string>
    prefixMaps("bough-prefix-map", cl::Hidden,
               cl::desc("OLD=NEW, as given to -fdebug-prefix-map"));

std::string normalize(StringRef folder, StringRef name) {
  SmallString<256> path(sys::path::is_absolute(name) ? "" : folder), real;
  sys::path::append(path, name);
  // Dropping ".." by text alone goes wrong after a link, such as /bin.
  if (path.str().contains("/../") && sys::path::is_absolute(path) &&
      !sys::fs::real_path(path, real))
    return real.str().str();
  sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return path.str().str();
}

std::string absolute(StringRef name) {
  SmallString<256> here;
  return normalize(sys::fs::current_path(here) ? "" : here.str(), name);
}

std::string findOnDisk(StringRef name, StringRef path) {
  for (const StringRef map : reverse(prefixMaps)) {
    const auto [real, recorded] = map.split('=');
    if (StringRef rest = path; rest.consume_front(normalize("", recorded)))
      if (std::string found = absolute((real + "/" + rest).str());
          sys::fs::exists(found))
        return found;
  }
  return absolute(sys::path::is_absolute(path) && sys::fs::exists(path) ? path
                                                                        : name);
}

std::string wayTo(StringRef file, StringRef folder) {
  return std::filesystem::path(absolute(file))
      .lexically_relative(absolute(folder));
}

/// The length of the innermost of `folders` that holds `path`, or 0.
size_t innermostAround(StringRef path, ArrayRef<std::string> folders) {
  size_t longest = 0;
  for (const std::string &given : folders)
    if (const std::string folder = absolute(given) + "/";
        path.starts_with(folder))
      longest = std::max(longest, folder.size());
  return longest;
}

/// Debug information does not say which headers are the system's. To Clang they
/// are those that it finds through a system folder, and the innermost folder
/// around a file is the likeliest to have led to it. Clang looks beside the
/// main source first, but takes a folder that is of both kinds as the system's.
bool isSystemHeader(StringRef path, StringRef mainSource) {
  if (path == mainSource)
    return false;
  for (StringRef folder : {"/usr/include/", "/usr/local/include/"})
    if (path.starts_with(folder))
      return true;
  for (StringRef toolchain : {"/include/c++/", "/lib/clang/", "/lib/gcc/"})
    if (path.contains(toolchain))
      return true;
  const size_t system = innermostAround(path, systemFolders);
  return system >= innermostAround(path, userFolders) &&
         system >
             innermostAround(path, sys::path::parent_path(mainSource).str());
}

} // namespace

void anchorMappedFiles(Module &module) {
  if (prefixMaps.empty() || module.debug_compile_units().empty())
    return;
  const StringRef folder =
      (*module.debug_compile_units_begin())->getDirectory();
  if (normalize("", folder).empty())
    return;
  DebugInfoFinder finder;
  finder.processModule(module);
  const auto anchor = [&](const DIScope *scope) {
    DIFile *file = scope->getFile();
    if (!file || !file->getDirectory().empty() || file->getFilename().empty() ||
        sys::path::is_absolute(file->getFilename()))
      return;
    const std::string path = normalize("", file->getFilename());
    const std::string name = sys::path::is_absolute(folder)
                                 ? wayTo(findOnDisk(path, path), ".")
                                 : wayTo(path, folder);
    constexpr unsigned NameOperand = 0, FolderOperand = 1;
    LLVMContext &context = module.getContext();
    file->replaceOperandWith(NameOperand, MDString::get(context, name));
    file->replaceOperandWith(FolderOperand, MDString::get(context, folder));
  };
  for_each(finder.subprograms(), anchor);
  for_each(finder.scopes(), anchor);
}

const SourceFile &SourceFiles::operator[](const DIFile *file) {
  auto [entry, isNew] = files.try_emplace(file);
  if (SourceFile &source = entry->second; isNew && file) {
    source.path = normalize(file->getDirectory(), file->getFilename());
    source.pathOnDisk = findOnDisk(file->getFilename(), source.path);
    source.system =
        isSystemHeader(source.pathOnDisk, absolute(module.getSourceFileName()));
  }
  return entry->second;
}

} // namespace bough
