// Looks addresses up in DWARF.
//
// A linker that drops a function keeps its debug information, and lets that
// claim other addresses: those from 0 on, those from the function's offset in
// its section on, or those of the copy that was kept. LLVM's own look-up takes
// any such claim at its word. This one believes only claims that begin in the
// module's code, and of several prefers the one that the symbol table confirms.

#ifndef BOUGH_SYMBOLIZE_SOURCEMAP_H
#define BOUGH_SYMBOLIZE_SOURCEMAP_H

#include "symbolize/SymbolTable.h"

namespace bough {

class SourceMap {
public:
  /// `file` has the DWARF of the module at `modulePath`. A unit is parsed only
  /// when an address falls in it. If its split part turns out to be missing,
  /// that is added to `warnings`.
  SourceMap(const ElfFile &file, const std::string &modulePath,
            const SymbolTable &symbols, std::set<std::string> &warnings);
  ~SourceMap();

  bool empty() const;
  /// The machine function, and then each one inlined into the one before.
  std::vector<SourcePoint> lookUp(uint64_t address);

private:
  class State;
  std::unique_ptr<State> state;
};

} // namespace bough

#endif
