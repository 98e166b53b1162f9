#include "pass/Access.h"

#include "abi/Descriptor.h"
#include "pass/Compat.h"
#include "pass/DirectCalls.h"
#include "pass/Target.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace bough {
namespace {

/// Code that is position-independent only by default may still end up in a
/// shared library, so the module's flags alone do not tell.
cl::opt<bool> notShared(
    "bough-not-shared",
    cl::desc(
        "Unless it is compiled with -fPIC, the code is for an executable"));

/// Is used directly, not through `llvm.threadlocal.address`, so that no
/// thread's address for it is kept across a call: a fiber may come back on
/// another.
GlobalVariable *current(IRBuilder<> &builder) {
  Module &module = *builder.GetInsertBlock()->getModule();
  if (GlobalVariable *known = module.getNamedGlobal(BOUGH_CURRENT))
    return known;
  auto *variable = new GlobalVariable(
      module, builder.getPtrTy(), false, GlobalValue::ExternalLinkage, nullptr,
      BOUGH_CURRENT, nullptr, GlobalValue::InitialExecTLSModel);
  // An executable reaches a variable of its own without a register for the
  // offset, and the runtime then uses that one too.
  if (notShared && (module.getPICLevel() == PICLevel::NotPIC ||
                    module.getPIELevel() != PIELevel::Default)) {
    variable->setInitializer(
        module.getOrInsertGlobal(BOUGH_ROOT_SLOT, builder.getPtrTy()));
    variable->setLinkage(GlobalValue::WeakAnyLinkage);
    variable->setComdat(module.getOrInsertComdat(BOUGH_CURRENT));
    variable->setThreadLocalMode(GlobalValue::LocalExecTLSModel);
    variable->setDSOLocal(true);
    variable->setAlignment(Align(alignof(void *)));
  }
  return variable;
}

/// A function that is called directly shares its slots with only a few others:
/// signal handlers, and callbacks if another file takes an inline function's
/// address. Half a key, which fits an operand, fails for one pair in 2^31.
bool needsWholeKey(const Function &function) {
  return !function.isDiscardableIfUnused() || function.hasAddressTaken();
}

} // namespace

// These are volatile because signal handlers read the context ID.
Value *getCurrent(IRBuilder<> &builder) {
  return unsanitized(
      builder.CreateLoad(builder.getPtrTy(), current(builder), true, "slot"));
}

void setCurrent(IRBuilder<> &builder, Value *slot) {
  unsanitized(builder.CreateStore(slot, current(builder), true));
}

Value *inBlock(IRBuilder<> &builder, Value *block, int64_t offset) {
  return builder.CreatePtrAdd(
      block, ConstantInt::getSigned(builder.getInt64Ty(), offset));
}

Entry enter(Function &function, Constant *descriptor, uint64_t key) {
  BasicBlock &entry = function.getEntryBlock();
  const BasicBlock::iterator first = entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &instruction :
       make_early_inc_range(make_range(first, entry.end())))
    if (auto *variable = dyn_cast<AllocaInst>(&instruction);
        variable && variable->isStaticAlloca())
      variable->moveBefore(entry, first);

  IRBuilder<> builder(&entry, first);
  DebugLoc location;
  if (DISubprogram *subprogram = function.getSubprogram())
    location = DILocation::get(function.getContext(), 0, 0, subprogram);
  builder.SetCurrentDebugLocation(location);

  Value *slot = slotParameterOf(function);
  if (!slot)
    slot = getCurrent(builder);
  // Is read once: a handler or a fiber may change the slot at any time.
  Value *cached =
      unsanitized(builder.CreateLoad(builder.getPtrTy(), slot, true, "cached"));
  Value *ownKey =
      needsWholeKey(function) ? builder.getInt64(key) : builder.getInt32(key);
  Value *cachedKey =
      unsanitized(builder.CreateLoad(ownKey->getType(), cached, "key"));
  Instruction *missed = SplitBlockAndInsertIfThen(
      builder.CreateICmpNE(cachedKey, ownKey), first, false,
      weightsIfUsually(false, function.getContext()));
  builder.SetInsertPoint(missed);
  builder.SetCurrentDebugLocation(location);
  Value *found =
      Target::of(*function.getParent())->callFind(builder, slot, descriptor);

  BasicBlock *body = missed->getSuccessor(0);
  builder.SetInsertPoint(body, body->begin());
  PHINode *block = builder.CreatePHI(builder.getPtrTy(), 2, "block");
  block->addIncoming(cached, &entry);
  block->addIncoming(found, missed->getParent());
  return {slot, block};
}

} // namespace bough
