#include "pass/Effects.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bough {

bool isLibraryFunction(Function &function, FunctionAnalysisManager &analyses) {
  if (!function.isDeclarationForLinker())
    return false;
  if (function.isIntrinsic())
    return true;
  for (StringRef prefix : {"_ZSt", "_ZNSt", "_ZNKSt", "__cxa_", "__ctype_",
                           "__dynamic_cast", "__errno_location"})
    if (function.getName().starts_with(prefix) && function.isDeclaration())
      return true;
  LibFunc known;
  return analyses.getResult<TargetLibraryAnalysis>(function).getLibFunc(
      function, known);
}

void addEffects(Module &module, ModuleAnalysisManager &analyses,
                MemoryEffects effects) {
  SmallPtrSet<const Value *, 32> library;
  for (Function &function : module)
    if (isLibraryFunction(function, functionAnalyses(module, analyses)))
      library.insert(&function);

  const auto widen = [&](auto &callable) {
    callable.removeFnAttr(Attribute::Speculatable);
    const AttributeList attributes = callable.getAttributes();
    if (!attributes.hasFnAttr(Attribute::Memory))
      return;
    const MemoryEffects wider = attributes.getMemoryEffects() | effects;
    if (wider == MemoryEffects::unknown())
      callable.removeFnAttr(Attribute::Memory);
    else
      callable.setMemoryEffects(wider);
  };
  for (Function &function : module) {
    if (!library.contains(&function))
      widen(function);
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction);
          call && !call->isInlineAsm() &&
          !library.contains(call->getCalledOperand()))
        widen(*call);
  }
}

} // namespace bough
