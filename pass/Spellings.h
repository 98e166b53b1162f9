// The names by which a list may call a function.

#ifndef BOUGH_PASS_SPELLINGS_H
#define BOUGH_PASS_SPELLINGS_H

#include "llvm/ADT/SmallVector.h"

#include <string>

namespace llvm {
class Function;
} // namespace llvm

namespace bough {

struct Spellings {
  explicit Spellings(const llvm::Function &function);

  /// The linkage name, the qualified name with and without parameters, and the
  /// short name. None has a return type or ends in a qualifier, so `std::*`
  /// does not match `std::string f<int>()`, nor `*t` every `const` method.
  llvm::SmallVector<std::string> bare;
  /// The longer forms that views print where short names clash.
  llvm::SmallVector<std::string> shortened;
  /// As the demangler gives it, which for a template is with the return type.
  std::string full;
};

/// Whether the function is the call operator of a lambda.
bool isLambda(const llvm::Function &function);

} // namespace bough

#endif
