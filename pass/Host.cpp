#include "pass/Host.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace bough {
namespace {

cl::opt<bool> lean("bough-lean", cl::Hidden,
                   cl::desc("Names of values and line tables are on only for "
                            "the sake of the pass"));

void discardNames(Module &module) {
  for (Function &function : module) {
    for (Argument &argument : function.args())
      argument.setName("");
    for (BasicBlock &block : function) {
      block.setName("");
      for (Instruction &instruction : block)
        instruction.setName("");
    }
  }
  module.getContext().setDiscardValueNames(true);
}

/// Selects the code generator's older way of tracking variables. The newer one
/// follows every register, even if the module has only line tables and so no
/// variable to find.
void trackVariablesCheaply() {
  cl::Option *precise = cl::getRegisteredOptions().lookup(
      "experimental-debug-variable-locations");
  if (precise && !precise->getNumOccurrences())
    precise->addOccurrence(0, precise->ArgStr, "false");
}

} // namespace

bool isForLinkTimeOptimization(const Module &module) {
  return module.getModuleFlag("EnableSplitLTOUnit");
}

bool isForThinLto(const Module &module) {
  // Clang adds the flag "ThinLTO", with the value 0, only for full LTO.
  return isForLinkTimeOptimization(module) && !module.getModuleFlag("ThinLTO");
}

void spareHost(Module &module) {
  if (!lean)
    return;
  discardNames(module);
  if (all_of(module.debug_compile_units(), [](const DICompileUnit *unit) {
        return unit->getEmissionKind() == DICompileUnit::LineTablesOnly;
      }))
    trackVariablesCheaply();
}

} // namespace bough
