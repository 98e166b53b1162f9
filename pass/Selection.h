// Chooses the functions that become frames. The others stay out of every
// context: what they call appears under their caller.

#ifndef BOUGH_PASS_SELECTION_H
#define BOUGH_PASS_SELECTION_H

#include "pass/FunctionList.h"
#include "pass/SourceFiles.h"

#include "llvm/ADT/SmallPtrSet.h"

#include <optional>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace bough {

/// `no_instrument_function` leaves no trace in the IR, except that Clang does
/// not ask for an entry hook. Removes the request, and returns whether there
/// was one.
bool takeEntryHook(llvm::Function &function);

class Selection {
public:
  /// Reports a list that cannot be read as an error. Gives ifunc resolvers
  /// copies of what they call, since they may run before there is thread-local
  /// storage.
  explicit Selection(llvm::Module &module);

  /// Is asked once of each function that has a body.
  bool select(llvm::Function &function);

private:
  std::optional<FunctionList> ignored, only;
  llvm::SmallPtrSet<const llvm::Function *, 4> resolverCode;
  SourceFiles files;
};

} // namespace bough

#endif
