// Emits the records by which the sharing mode names the source line of an
// access.

#ifndef BOUGH_PASS_SHARING_SOURCELINES_H
#define BOUGH_PASS_SHARING_SOURCELINES_H

#include "abi/Sharing.h"
#include "pass/SourceFiles.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

namespace bough {

/// The debug location that best describes `instruction`. The optimizer drops
/// the location of what it hoists or merges, and then the next location in the
/// same block is the best guess. May return null.
const llvm::DILocation *locationOf(const llvm::Instruction &instruction);

/// The `abi::sharing::SourceLine`s of one module.
class SourceLineTable {
public:
  explicit SourceLineTable(llvm::Module &module) : module(module) {}

  /// Returns the record for the instruction's line. For code that was inlined
  /// from a system header, that is the innermost calling line outside such
  /// headers, if there is one.
  llvm::GlobalVariable *lineOf(const llvm::Instruction &instruction,
                               abi::sharing::Arithmetic arithmetic);

private:
  llvm::Module &module;
  SourceFiles files{module};
  llvm::StringMap<llvm::Constant *> names;
  llvm::DenseMap<std::tuple<llvm::Constant *, unsigned, unsigned>,
                 llvm::GlobalVariable *>
      lines;
};

} // namespace bough

#endif
