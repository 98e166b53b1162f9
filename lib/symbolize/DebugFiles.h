// Finds a module's file and its detached debug information, in the places where
// GDB and perf look:
// https://sourceware.org/gdb/current/onlinedocs/gdb.html/Separate-Debug-Files.html
// The folders in BOUGH_DEBUG_PATH come first. Nothing is downloaded.

#ifndef BOUGH_SYMBOLIZE_DEBUGFILES_H
#define BOUGH_SYMBOLIZE_DEBUGFILES_H

#include "symbolize/Symbolizer.h"

#include "llvm/Object/ELFObjectFile.h"

namespace bough {

class ElfFile {
public:
  /// Nothing unless `path` is a regular file in that format.
  static std::optional<ElfFile> open(const std::string &path);

  const llvm::object::ELFObjectFileBase &elf() const {
    return *llvm::cast<llvm::object::ELFObjectFileBase>(file.getBinary());
  }
  std::string path() const { return elf().getFileName().str(); }
  /// In hexadecimal, or empty.
  std::string buildId() const;
  std::optional<llvm::object::SectionRef> section(llvm::StringRef name) const;
  /// Up to `bytes` of the code at `address`, as far as its section goes.
  llvm::StringRef code(uint64_t address, size_t bytes) const;
  bool hasSymbolTable() const { return !elf().symbols().empty(); }
  bool hasDwarf() const {
    return section(".debug_info") || section(".zdebug_info");
  }

private:
  llvm::object::OwningBinary<llvm::object::ObjectFile> file;
};

/// Finds the file that the process ran, at its old path or where it has been
/// moved to. If there is none, `problem` says why, as the end of a sentence.
std::optional<ElfFile> findBinary(const ModuleFile &module,
                                  std::string &problem);

/// Finds the file that holds what was stripped from `binary`. The binary itself
/// may be gone. If only the files of other builds are found, a warning names
/// them.
std::optional<ElfFile> findDebugFile(const ModuleFile &module,
                                     const std::optional<ElfFile> &binary,
                                     std::set<std::string> &warnings);

/// Finds a file of split DWARF that has the same base name as `name`, in one of
/// the user's folders or beside one of `neighbours`. Returns nothing if there
/// is none.
std::string findSplitFile(const std::string &name,
                          llvm::ArrayRef<std::string> neighbours);

} // namespace bough

#endif
