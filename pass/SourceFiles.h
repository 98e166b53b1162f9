// Turns the files of debug information into the paths that profiles show, and
// tells system headers from the user's own files.

#ifndef BOUGH_PASS_SOURCEFILES_H
#define BOUGH_PASS_SOURCEFILES_H

#include <string>
#include <unordered_map>

namespace llvm {
class DIFile;
class Module;
} // namespace llvm

namespace bough {

struct SourceFile {
  /// What profiles call the file. It is the same however the file was included.
  std::string path;
  /// Where it lies. That differs from `path` under -fdebug-prefix-map.
  std::string pathOnDisk;
  bool system = false;
};

/// Repairs the relative file names that -fdebug-prefix-map leaves. Suppose that
/// /app/main.c is compiled in /app/build with the map /app=. The file is then
/// recorded as ./main.c and the folder as ./build, so line tables seem to mean
/// build/main.c. This renames the file to ../main.c, so that samples and frames
/// agree on its path.
void anchorMappedFiles(llvm::Module &module);

class SourceFiles {
public:
  explicit SourceFiles(const llvm::Module &module) : module(module) {}

  /// The result lasts as long as this object.
  const SourceFile &operator[](const llvm::DIFile *file);

private:
  const llvm::Module &module;
  std::unordered_map<const llvm::DIFile *, SourceFile> files;
};

} // namespace bough

#endif
