// Costs are comparable only between builds by one compiler with the same
// options, so a profile says which those were.

#ifndef BOUGH_PASS_COST_BUILD_H
#define BOUGH_PASS_COST_BUILD_H

#include "llvm/ADT/StringRef.h"

#include <set>
#include <string>

namespace llvm {
class Module;
class OptimizationLevel;
} // namespace llvm

namespace bough {

struct Build {
  std::string compiler;
  std::set<std::string> flags; ///< They hold no path.

  bool has(llvm::StringRef flag) const { return flags.contains(flag.str()); }
};

/// Reads the options from their traces in the IR, so that neither their
/// spelling nor the way in which Bough was asked for matters.
Build describeBuild(const llvm::Module &module, llvm::OptimizationLevel level);

} // namespace bough

#endif
