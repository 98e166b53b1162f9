// What differs between the releases of LLVM that Bough supports.

#ifndef BOUGH_PASS_COMPAT_H
#define BOUGH_PASS_COMPAT_H

#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {
class ScalarEvolution;
class LLVMTargetMachine;
class MachineBlockFrequencyInfo;
class MachineBlockFrequencyInfoWrapperPass;
class TargetMachine;
} // namespace llvm

namespace bough {

/// The class of target machine that can set a code generator up.
#if LLVM_VERSION_MAJOR >= 20
using CodeGenerator = llvm::TargetMachine;
#else
using CodeGenerator = llvm::LLVMTargetMachine;
#endif

/// The code generator's analysis of how often blocks run, and its result.
#if LLVM_VERSION_MAJOR >= 19
using FrequencyAnalysis = llvm::MachineBlockFrequencyInfoWrapperPass;
auto &resultOf(auto &analysis) { return analysis.getMBFI(); }
#else
using FrequencyAnalysis = llvm::MachineBlockFrequencyInfo;
auto &resultOf(auto &analysis) { return analysis; }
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

/// The weights of a branch whose condition nearly always has the value `usual`.
inline llvm::MDNode *weightsIfUsually(bool usual, llvm::LLVMContext &context) {
  constexpr uint32_t Likely = (1 << 20) - 1;
  return llvm::MDBuilder(context).createBranchWeights(usual ? Likely : 1,
                                                      usual ? 1 : Likely);
}

/// Whether the pointer may outlive its function, by being stored or returned.
inline bool mayBeCaptured(const llvm::Value &pointer) {
#if LLVM_VERSION_MAJOR >= 21
  return llvm::PointerMayBeCaptured(&pointer, /*ReturnCaptures=*/true);
#else
  return llvm::PointerMayBeCaptured(&pointer, /*ReturnCaptures=*/true,
                                    /*StoreCaptures=*/true);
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
                      [[maybe_unused]] const llvm::Module &module,
                      const char *name) {
#if LLVM_VERSION_MAJOR >= 22
  return Expander(evolution, name, /*PreserveLCSSA=*/false);
#else
  return Expander(evolution, module.getDataLayout(), name,
                  /*PreserveLCSSA=*/false);
#endif
}

} // namespace bough

#endif
