// What differs between the releases of LLVM that Bough supports.

#ifndef BOUGH_PASS_COMPAT_H
#define BOUGH_PASS_COMPAT_H

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {
class ScalarEvolution;
class LLVMTargetMachine;
class TargetMachine;
} // namespace llvm

namespace bough {

/// The class of target machine that can set a code generator up.
#if LLVM_VERSION_MAJOR >= 20
using CodeGenerator = llvm::TargetMachine;
#else
using CodeGenerator = llvm::LLVMTargetMachine;
#endif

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

inline llvm::DILabel *debugLabel(llvm::DISubprogram &scope, unsigned line) {
#if LLVM_VERSION_MAJOR >= 21
  return llvm::DILabel::get(scope.getContext(), &scope, "", nullptr, line,
                            /*Column=*/0, /*IsArtificial=*/true, std::nullopt);
#else
  return llvm::DILabel::get(scope.getContext(), &scope, "", nullptr, line);
#endif
}

/// `Expander` is `llvm::SCEVExpander`, whose header few files need.
template <typename Expander>
Expander makeExpander(llvm::ScalarEvolution &evolution,
                      [[maybe_unused]] const llvm::DataLayout &layout) {
#if LLVM_VERSION_MAJOR >= 22
  return Expander(evolution, "sum", /*PreserveLCSSA=*/false);
#else
  return Expander(evolution, layout, "sum", /*PreserveLCSSA=*/false);
#endif
}

} // namespace bough

#endif
