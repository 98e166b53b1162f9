#include "pass/SourceFiles.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace bough {
namespace {

cl::list<std::string>
    systemFolders("bough-system-folder",
                  cl::desc("An absolute folder of system headers"));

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

/// Debug information does not say which headers are the system's.
bool isSystemHeader(StringRef path) {
  for (StringRef folder : {"/usr/include/", "/usr/local/include/"})
    if (path.starts_with(folder))
      return true;
  for (StringRef toolchain : {"/include/c++/", "/lib/clang/", "/lib/gcc/"})
    if (path.contains(toolchain))
      return true;
  return any_of(systemFolders, [&](const std::string &folder) {
    return path.starts_with(normalize("", folder) + "/");
  });
}

} // namespace

const SourceFile &SourceFiles::operator[](const DIFile *file) {
  auto [entry, isNew] = files.try_emplace(file);
  if (isNew && file) {
    entry->second.path = normalize(file->getDirectory(), file->getFilename());
    entry->second.system = isSystemHeader(entry->second.path);
  }
  return entry->second;
}

} // namespace bough
