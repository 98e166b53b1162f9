// What differs between the releases of LLVM that Bough supports.

#ifndef BOUGH_PASS_COMPAT_H
#define BOUGH_PASS_COMPAT_H

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace bough {

inline llvm::Function *declareIntrinsic(llvm::Module &module,
                                        llvm::Intrinsic::ID id,
                                        llvm::ArrayRef<llvm::Type *> types) {
#if LLVM_VERSION_MAJOR >= 20
  return llvm::Intrinsic::getOrInsertDeclaration(&module, id, types);
#else
  return llvm::Intrinsic::getDeclaration(&module, id, types);
#endif
}

inline llvm::Triple tripleOf(const llvm::Module &module) {
  return llvm::Triple(module.getTargetTriple());
}

} // namespace bough

#endif
