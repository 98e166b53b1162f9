// Tells which function a module's code reaches through its global offset table.

#ifndef BOUGH_SYMBOLIZE_IMPORTS_H
#define BOUGH_SYMBOLIZE_IMPORTS_H

#include "symbolize/DebugFiles.h"

namespace bough {

class Imports {
public:
  /// `file` must outlive this.
  explicit Imports(const ElfFile &file);

  /// The function whose address the loader puts at `pointer`, or nothing.
  llvm::StringRef at(uint64_t pointer) const;

private:
  std::map<uint64_t, llvm::StringRef> namesByPointer;
};

} // namespace bough

#endif
