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

/// Returns false if the function is `no_instrument_function`. That attribute
/// leaves no trace in the IR, so compile.cfg has Clang request an entry hook
/// for every function, and those with the attribute are the ones that lack it.
/// This also removes the request.
bool takeEntryHook(llvm::Function &function);

class Selection {
public:
  /// Reports a list that cannot be read as an error. Gives ifunc resolvers
  /// copies of what they call, since they may run before there is thread-local
  /// storage.
  explicit Selection(llvm::Module &module);

  /// Returns whether the function is to be a frame. It must be called exactly
  /// once for each function that has a body, as it calls `takeEntryHook`.
  bool select(llvm::Function &function);

private:
  std::optional<FunctionList> ignored, only;
  llvm::SmallPtrSet<const llvm::Function *, 4> resolverCode;
  SourceFiles files;
};

} // namespace bough

#endif
