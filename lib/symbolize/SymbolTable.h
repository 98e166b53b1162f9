// The functions and variables of a module, by address.

#ifndef BOUGH_SYMBOLIZE_SYMBOLTABLE_H
#define BOUGH_SYMBOLIZE_SYMBOLTABLE_H

#include "symbolize/DebugFiles.h"

namespace bough {

class SymbolTable {
public:
  struct Symbol {
    uint64_t address, bytes;
    llvm::StringRef name; ///< Without its version.
  };

  /// Reads all symbols of `files`, which describe one module and must outlive
  /// the table. Of several names for an address, it keeps the one that a
  /// programmer would write: `malloc` rather than `__libc_malloc`.
  explicit SymbolTable(llvm::ArrayRef<const ElfFile *> files);

  /// Null if no symbol covers the address.
  const Symbol *around(uint64_t address) const;

private:
  std::vector<Symbol> symbols; ///< Sorted by address.
};

} // namespace bough

#endif
