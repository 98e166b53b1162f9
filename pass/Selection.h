// Chooses the functions that become frames. The others stay out of every
// context: what they call appears under their caller.

#ifndef BOUGH_PASS_SELECTION_H
#define BOUGH_PASS_SELECTION_H

#include "pass/SourceFiles.h"

#include "llvm/ADT/SmallPtrSet.h"

#include <memory>

namespace llvm {
class Function;
class Module;
class SpecialCaseList;
} // namespace llvm

namespace bough {

class Selection {
public:
  /// Reports a list that cannot be read as an error. Gives ifunc resolvers
  /// copies of what they call, since they may run before there is thread-local
  /// storage.
  explicit Selection(llvm::Module &module);
  ~Selection();

  /// Is asked once of each function that has a body.
  bool select(llvm::Function &function);

private:
  bool matches(const llvm::SpecialCaseList &list,
               const llvm::Function &function);

  std::unique_ptr<llvm::SpecialCaseList> ignored, only;
  llvm::SmallPtrSet<const llvm::Function *, 4> resolverCode;
  SourceFiles files;
};

} // namespace bough

#endif
