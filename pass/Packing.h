// Writes the forms of abi/Packing.h.

#ifndef BOUGH_PASS_PACKING_H
#define BOUGH_PASS_PACKING_H

#include "abi/Packing.h"

#include "llvm/IR/Module.h"

namespace bough {

/// The numbers with which a packed descriptor ends.
std::string packRows(llvm::ArrayRef<abi::Node> nodes,
                     llvm::ArrayRef<abi::Site> sites,
                     llvm::ArrayRef<abi::Term> terms);

/// Where a name stands in an `abi::NameList`.
struct ListedName {
  llvm::GlobalVariable *list = nullptr;
  uint16_t index = 0;
};

/// Adds lists of `names` to the module, and returns the place of each. There is
/// none for a name that is better left as it is.
std::vector<ListedName> listNames(llvm::Module &module,
                                  llvm::ArrayRef<llvm::StringRef> names);

} // namespace bough

#endif
