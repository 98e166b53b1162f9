#include "pass/Faults.h"

#include "pass/Marks.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <csignal>

using namespace llvm;

namespace bough {
namespace {

constexpr StringRef RecoversName = "bough.recovers";
constexpr unsigned FaultSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

/// Each of these takes the signal's number first.
constexpr StringRef Installers[] = {"sigaction",  "signal",
                                    "sigset",     "sysv_signal",
                                    "bsd_signal", "__sysv_signal"};
/// Under `_FORTIFY_SOURCE`, all jumps go by the name `__longjmp_chk`.
constexpr StringRef Jumps[] = {"siglongjmp",    "longjmp",    "_longjmp",
                               "__longjmp_chk", "setcontext", "__cxa_throw"};

using Functions = SmallSetVector<const Function *, 8>;

SmallVector<const CallBase *> callsTo(const Function *callee) {
  SmallVector<const CallBase *> calls;
  if (callee)
    for (const User *user : callee->users())
      if (const auto *call = dyn_cast<CallBase>(user);
          call && call->getCalledOperand() == callee)
        calls.push_back(call);
  return calls;
}

/// The functions that may install a handler for a fault.
Functions findInstalling(const Module &module) {
  Functions installing;
  for (const StringRef name : Installers) {
    for (const CallBase *call : callsTo(module.getFunction(name))) {
      if (call->arg_empty())
        continue;
      const auto *number = dyn_cast<ConstantInt>(call->getArgOperand(0));
      if (!number || is_contained(FaultSignals, number->getLimitedValue()))
        installing.insert(call->getFunction());
    }
  }
  return installing;
}

/// The functions from which direct calls lead to a jump.
Functions findJumping(const Module &module) {
  Functions jumping;
  for (const StringRef name : Jumps)
    if (const Function *jump = module.getFunction(name))
      jumping.insert(jump);
  for (unsigned index = 0; index < jumping.size(); ++index)
    for (const CallBase *call : callsTo(jumping[index]))
      jumping.insert(call->getFunction());
  return jumping;
}

bool hasTypeOfHandler(const Function &function) {
  const ArrayRef<Type *> parameters = function.getFunctionType()->params();
  return function.getReturnType()->isVoidTy() &&
         (parameters.size() == 1 || parameters.size() == 3) &&
         parameters.front()->isIntegerTy(32) &&
         all_of(parameters.drop_front(),
                [](Type *type) { return type->isPointerTy(); });
}

/// Whether one of `installing` is given the address `value`, stores it, or uses
/// a `struct sigaction` that starts out with it.
bool isInstalled(const Value &value, const Functions &installing,
                 unsigned depth = 0) {
  constexpr unsigned DeepestInitializer = 4;
  return any_of(value.uses(), [&](const Use &use) {
    const auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user)
      return depth < DeepestInitializer && !isa<BlockAddress>(use.getUser()) &&
             isInstalled(*use.getUser(), installing, depth + 1);
    const auto *call = dyn_cast<CallBase>(user);
    if (!call || depth > 0)
      return installing.contains(user->getFunction());
    return !call->isCallee(&use) &&
           (installing.contains(call->getCalledFunction()) ||
            (installing.contains(call->getFunction()) &&
             is_contained(Installers, call->getCalledOperand()->getName())));
  });
}

/// Whether the function calls `siglongjmp`. That is our only hint that it is a
/// signal handler if another file installs it.
bool restoresSignalMask(const Function &function) {
  return any_of(instructions(function), [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return call && is_contained({"siglongjmp", "__longjmp_chk"},
                                call->getCalledOperand()->getName());
  });
}

/// Whether the function can only be reached through a pointer or from another
/// file. Many ordinary functions have the type of a handler, `void(int)`, but
/// those are usually called directly.
bool isOnlyCalledBack(const Function &function) {
  return callsTo(&function).empty() &&
         (function.hasAddressTaken() || !function.hasLocalLinkage());
}

} // namespace

FaultHandlers::FaultHandlers(Module &module) {
  const Functions installing = findInstalling(module);
  SmallVector<const Function *> installed;
  for (Function &function : module) {
    if (function.isDeclaration() || !hasTypeOfHandler(function))
      continue;
    if (isInstalled(function, installing))
      installed.push_back(&function);
    else if (!restoresSignalMask(function) || !isOnlyCalledBack(function))
      continue;
    handlers.push_back(&function);
  }
  if (installed.empty())
    return;
  const Functions jumping = findJumping(module);
  if (any_of(installed, [&](const Function *handler) {
        return jumping.contains(handler);
      }))
    module.getOrInsertNamedMetadata(RecoversName);
}

void FaultHandlers::mark(Function &function) const {
  if (!is_contained(handlers, &function))
    return;
  BasicBlock &entry = function.getEntryBlock();
  IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  Value *isFault = builder.getFalse();
  for (const unsigned number : FaultSignals)
    isFault = builder.CreateOr(
        builder.CreateICmpEQ(function.getArg(0), builder.getInt32(number)),
        isFault);
  Mark mark{.count = abi::Count::Faults,
            .location = DILocation::get(function.getContext(), 0, 0,
                                        function.getSubprogram()),
            .condition = isFault};
  insertMark(builder.GetInsertPoint(), mark);

  mark.undoes = true;
  for (BasicBlock &block : function) {
    if (CallInst *jump = block.getTerminatingMustTailCall())
      insertMark(jump->getIterator(), mark);
    else if (isa<ReturnInst>(block.getTerminator()))
      insertMark(block.getTerminator()->getIterator(), mark);
  }
}

bool recoversFromFaults(const Module &module) {
  return module.getNamedMetadata(RecoversName);
}

bool mayFault(const Instruction &instruction) {
  if (const Value *address = getLoadStorePointerOperand(&instruction)) {
    // The program may have protected a variable of its own, but not its stack.
    return !isa<AllocaInst>(address->stripInBoundsConstantOffsets());
  }
  if (instruction.isIntDivRem())
    return !isSafeToSpeculativelyExecute(&instruction);
  // Library functions such as `strlen` count as sure to return.
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return isa<MemIntrinsic>(intrinsic);
  return isa<CallBase, AtomicRMWInst, AtomicCmpXchgInst>(instruction);
}

} // namespace bough
