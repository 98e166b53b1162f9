#include "pass/TailCalls.h"

#include "pass/Effects.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/TailRecursionElimination.h"

using namespace llvm;

namespace bough {
namespace {

constexpr StringRef Disabled = "disable-tail-calls";
/// Tells our `Disabled` from the user's.
constexpr StringRef Suspended = "bough-suspended-tail-calls";

/// Whether the function does nothing after `call` but return its result.
bool isInTailPosition(const CallInst &call) {
  const Value *result = &call;
  SmallPtrSet<const BasicBlock *, 4> seen;
  for (const Instruction *next = call.getNextNode();;) {
    if (const auto *exit = dyn_cast<ReturnInst>(next)) {
      const Value *returned = exit->getReturnValue();
      return !returned || returned == result;
    }
    if (const auto *branch = dyn_cast<BranchInst>(next)) {
      const BasicBlock *target = branch->getSuccessor(0);
      if (branch->isConditional() || !seen.insert(target).second)
        return false;
      const Value *incoming = result;
      for (const PHINode &phi : target->phis())
        if (phi.getIncomingValueForBlock(branch->getParent()) == incoming)
          result = &phi;
      next = &*target->getFirstNonPHIIt();
    } else if (next->isLifetimeStartOrEnd() || next->isDebugOrPseudoInst() ||
               isa<AssumeInst>(next)) {
      next = next->getNextNode();
    } else {
      return false;
    }
  }
}

} // namespace

void suspendTailCalls(Function &function) {
  if (function.getFnAttribute(Disabled).getValueAsBool())
    return;
  function.addFnAttr(Disabled, "true");
  function.addFnAttr(Suspended);
}

bool allowTailCalls(Function &function) {
  if (!function.hasFnAttribute(Suspended))
    return false;
  function.removeFnAttr(Suspended);
  function.removeFnAttr(Disabled);
  return true;
}

void resumeTailCalls(Function &function, FunctionAnalysisManager &analyses,
                     bool optimize) {
  if (!allowTailCalls(function) || !optimize || function.hasOptNone() ||
      function.isDeclaration())
    return;
  analyses.invalidate(function, PreservedAnalyses::none());
  analyses.invalidate(function, TailCallElimPass().run(function, analyses));
}

SmallVector<CallInst *> recursiveTailCalls(Function &function,
                                           FunctionAnalysisManager &analyses) {
  SmallVector<CallInst *> calls;
  if (function.doesNotRecurse() ||
      function.getFnAttribute(Disabled).getValueAsBool())
    return calls;
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || !call->isTailCall() || call->isMustTailCall() ||
        call->isInlineAsm() || !isInTailPosition(*call))
      continue;
    Function *callee = call->getCalledFunction();
    if (!callee ||
        !(callee->doesNotRecurse() || isLibraryFunction(*callee, analyses)))
      calls.push_back(call);
  }
  return calls;
}

} // namespace bough
