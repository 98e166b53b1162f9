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

/// Compiled in /app/build with the prefix map /app=., the source /app/main.c
/// becomes ./main.c, and line tables then seem to mean build/main.c. This
/// renames such files by the way from the folder of the compilation, so that
/// samples and frames agree on them.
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
