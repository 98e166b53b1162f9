#include "analysis/Demangle.h"

#include <llvm/Demangle/Demangle.h>

namespace bough {

std::string demangle(const std::string &name) {
  // The demangler may recurse once for each character, so a very long name
  // could overflow the stack.
  constexpr std::size_t longestMangledName = 1 << 14;
  std::string demangled;
  if ((name.starts_with("_Z") || name.starts_with("_R")) &&
      name.size() <= longestMangledName &&
      llvm::nonMicrosoftDemangle(name, demangled))
    return demangled;
  return name;
}

} // namespace bough
