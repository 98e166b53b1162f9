#include "pass/DirectCalls.h"

#include "pass/Access.h"
#include "pass/Host.h"
#include "pass/Marks.h"
#include "pass/Target.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bough {
namespace {

/// Tells our `nest` parameter from one of the program's.
constexpr StringRef TakesSlot = "bough-takes-slot";

/// The slot travels as a `nest` parameter, which has a register of its own.
/// That register is not free if a stack check or a tracer runs before the
/// function does, as those may overwrite it.
bool isSlotRegisterFree(const Function &function) {
  return is_contained({CallingConv::C, CallingConv::Fast},
                      function.getCallingConv()) &&
         Target::of(*function.getParent())->hasNestRegister(function) &&
         !function.getAttributes().hasAttrSomewhere(Attribute::Nest) &&
         none_of(ArrayRef<StringRef>{"split-stack", "fentry-call",
                                     "patchable-function-entry",
                                     "function-instrument",
                                     "xray-instruction-threshold"},
                 [&](StringRef name) { return function.hasFnAttribute(name); });
}

/// Whether we can see and rewrite every call of the function. With full debug
/// information we cannot, because a debugger may call it too.
bool mayChangeSignature(const Function &function) {
  const DISubprogram *subprogram = function.getSubprogram();
  const auto isPlainCall = [&](const Use &use) {
    const auto *call = dyn_cast<CallBase>(use.getUser());
    return call && call->isCallee(&use) && !call->isMustTailCall() &&
           call->getFunctionType() == function.getFunctionType();
  };
  return function.hasLocalLinkage() && !function.isVarArg() &&
         !function.hasOptNone() && subprogram &&
         subprogram->getUnit()->getEmissionKind() != DICompileUnit::FullDebug &&
         all_of(function.uses(), isPlainCall) &&
         none_of(function, [](const BasicBlock &block) {
           return block.getTerminatingMustTailCall() || block.hasAddressTaken();
         });
}

void redirect(CallBase &old, Function &callee) {
  IRBuilder<> builder(&old);
  SmallVector<Value *> arguments(old.args());
  arguments.push_back(getCurrent(builder));
  SmallVector<OperandBundleDef> bundles;
  old.getOperandBundlesAsDefs(bundles);
  CallBase *call;
  if (const auto *invoke = dyn_cast<InvokeInst>(&old)) {
    call = builder.CreateInvoke(&callee, invoke->getNormalDest(),
                                invoke->getUnwindDest(), arguments, bundles);
  } else {
    CallInst *plain = builder.CreateCall(&callee, arguments, bundles);
    plain->setTailCallKind(cast<CallInst>(old).getTailCallKind());
    call = plain;
  }
  call->setCallingConv(old.getCallingConv());
  call->setAttributes(old.getAttributes());
  call->addParamAttr(old.arg_size(), Attribute::Nest);
  call->copyMetadata(old);
  call->takeName(&old);
  old.replaceAllUsesWith(call);
  old.eraseFromParent();
}

void addSlotParameter(Function &old) {
  SmallVector<Type *> parameters(old.getFunctionType()->params());
  parameters.push_back(PointerType::getUnqual(old.getContext()));
  Function *function = Function::Create(
      FunctionType::get(old.getReturnType(), parameters, /*isVarArg=*/false),
      old.getLinkage(), old.getAddressSpace());
  old.getParent()->getFunctionList().insert(old.getIterator(), function);
  function->copyAttributesFrom(&old);
  function->setComdat(old.getComdat());
  function->addFnAttr(TakesSlot);
  function->addParamAttr(old.arg_size(), Attribute::Nest);
  function->copyMetadata(&old, /*Offset=*/0);
  function->takeName(&old);
  function->splice(function->begin(), &old);
  for (const auto [from, to] : zip_first(old.args(), function->args()))
    from.replaceAllUsesWith(&to);

  for (User *call : make_early_inc_range(old.users()))
    redirect(*cast<CallBase>(call), *function);
  old.replaceAllUsesWith(function); // Metadata may still name it.
  old.eraseFromParent();
}

} // namespace

void addSlotParameters(Module &module, FunctionAnalysisManager &analyses) {
  // Link-time optimization would turn the slot into an ordinary argument. That
  // may go on the stack, and then keep a tail call from becoming a jump.
  if (isForLinkTimeOptimization(module))
    return;
  for (Function &function : make_early_inc_range(module))
    if (mayChangeSignature(function) && isSlotRegisterFree(function) &&
        hasIncrements(function)) {
      for (User *call : function.users())
        analyses.invalidate(*cast<CallBase>(call)->getFunction(),
                            PreservedAnalyses::allInSet<CFGAnalyses>());
      analyses.clear(function, function.getName());
      addSlotParameter(function);
    }
}

Value *slotParameterOf(Function &function) {
  return function.hasFnAttribute(TakesSlot)
             ? function.getArg(function.arg_size() - 1)
             : nullptr;
}

void passSlot(Instruction &instruction, Value *slot) {
  auto *call = dyn_cast<CallBase>(&instruction);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || !slotParameterOf(*callee))
    return;
  Use &argument = call->getArgOperandUse(call->arg_size() - 1);
  auto *found = cast<Instruction>(argument);
  argument = slot;
  found->eraseFromParent();
}

} // namespace bough
