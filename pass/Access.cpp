#include "pass/Access.h"

#include "abi/Descriptor.h"
#include "pass/Compat.h"
#include "pass/DirectCalls.h"
#include "pass/Target.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace bough {
namespace {

/// Code that is position-independent only by default may still end up in a
/// shared library, so the module's flags alone do not tell.
cl::opt<bool> notShared(
    "bough-not-shared", cl::Hidden,
    cl::desc(
        "Unless it is compiled with -fPIC, the code is for an executable"));

/// Whether the module gets a definition of the variable. An executable can
/// reach its own thread-local variables at a constant offset, whereas one of
/// the runtime's costs a register. The dynamic linker then binds the runtime to
/// the executable's copy.
bool definesItself(const Module &module, StringRef name) {
  return name == BOUGH_CURRENT && notShared && !emulatesThreadLocals() &&
         (module.getPICLevel() == PICLevel::NotPIC ||
          module.getPIELevel() != PIELevel::Default);
}

/// Returns the thread-local variable, and declares it if need be. Callers use
/// it directly and not through `llvm.threadlocal.address`, whose result the
/// optimizer could keep across a call that moves a fiber to another thread.
GlobalVariable *variableFor(Module &module, StringRef name) {
  if (GlobalVariable *known = module.getNamedGlobal(name))
    return known;
  Type *pointer = PointerType::getUnqual(module.getContext());
  auto *variable = new GlobalVariable(
      module, pointer, /*isConstant=*/false, GlobalValue::ExternalLinkage,
      nullptr, name, nullptr, GlobalValue::InitialExecTLSModel);
  if (definesItself(module, name)) {
    variable->setInitializer(
        module.getOrInsertGlobal(BOUGH_ROOT_SLOT, pointer));
    variable->setLinkage(GlobalValue::WeakAnyLinkage);
    variable->setComdat(module.getOrInsertComdat(name));
    variable->setThreadLocalMode(GlobalValue::LocalExecTLSModel);
    variable->setDSOLocal(true);
    variable->setAlignment(Align(alignof(void *)));
  }
  return variable;
}

bool needsAssembly(const Module &module) {
  return emulatesThreadLocals() || Target::of(module)->keepsThreadPointer();
}

/// Defines the variable if the module should, and returns whether it does. The
/// optimizer cannot see uses in assembly, so the definition is marked as used.
bool defineForAssembly(Module &module, StringRef name) {
  if (!definesItself(module, name))
    return false;
  if (!module.getNamedGlobal(name))
    appendToCompilerUsed(module, variableFor(module, name));
  return true;
}

/// Whether the function has to compare all 64 bits of a block's key. The lower
/// 32 fit into an instruction's operand, but are equal for one pair of
/// functions in 2^31. That is good enough for a function that is only called
/// directly, since few others ever pass through its slots: signal handlers, and
/// callbacks if another file takes an inline function's address.
bool needsWholeKey(const Function &function) {
  return !function.isDiscardableIfUnused() || function.hasAddressTaken();
}

} // namespace

CallInst *callPreservingMost(IRBuilder<> &builder, StringRef name, Type *result,
                             ArrayRef<Value *> arguments) {
  const auto types = to_vector(
      map_range(arguments, [](Value *value) { return value->getType(); }));
  FunctionCallee callee =
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          name, FunctionType::get(result, types, false));
  auto *declaration = cast<Function>(callee.getCallee());
  declaration->setCallingConv(CallingConv::PreserveMost);
  declaration->setDoesNotThrow();
  declaration->addFnAttr(Attribute::NonLazyBind);
  CallInst *call = builder.CreateCall(callee, arguments);
  call->setCallingConv(CallingConv::PreserveMost);
  return call;
}

Value *loadThreadLocal(IRBuilder<> &builder, StringRef name) {
  Module &module = *builder.GetInsertBlock()->getModule();
  if (needsAssembly(module))
    return Target::of(module)->loadThreadLocal(builder, name,
                                               defineForAssembly(module, name));
  return unsanitized(builder.CreateLoad(
      builder.getPtrTy(), variableFor(module, name), /*isVolatile=*/true));
}

void storeThreadLocal(IRBuilder<> &builder, StringRef name, Value *value) {
  Module &module = *builder.GetInsertBlock()->getModule();
  if (needsAssembly(module))
    Target::of(module)->storeThreadLocal(
        builder, name, defineForAssembly(module, name), value);
  else
    unsanitized(builder.CreateStore(value, variableFor(module, name),
                                    /*isVolatile=*/true));
}

Value *getCurrent(IRBuilder<> &builder) {
  Value *slot = loadThreadLocal(builder, BOUGH_CURRENT);
  slot->setName("slot");
  return slot;
}

void setCurrent(IRBuilder<> &builder, Value *slot) {
  storeThreadLocal(builder, BOUGH_CURRENT, slot);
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
  // Load the slot only once. A signal handler or a migrated fiber may overwrite
  // it between two loads, and the key that we checked would then be another
  // block's.
  Value *cached = unsanitized(builder.CreateLoad(
      builder.getPtrTy(), slot, /*isVolatile=*/true, "cached"));
  Value *ownKey =
      needsWholeKey(function) ? builder.getInt64(key) : builder.getInt32(key);
  Value *cachedKey =
      unsanitized(builder.CreateLoad(ownKey->getType(), cached, "key"));
  Instruction *missed = SplitBlockAndInsertIfThen(
      builder.CreateICmpNE(cachedKey, ownKey), first, /*Unreachable=*/false,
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
