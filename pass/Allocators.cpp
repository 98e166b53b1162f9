#include "pass/Allocators.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bough {
namespace {

/// Whether this is a global `operator new` or `operator delete` that a program
/// may replace. Clang declares just those as `nobuiltin`.
bool isReplaceable(const Function &function) {
  return function.hasFnAttribute(Attribute::NoBuiltin) &&
         is_contained({"_Znw", "_Zna", "_Zdl", "_Zda"},
                      function.getName().take_front(4));
}

/// Whether the program could notice if this instruction of an operator did not
/// run. A block that ends in `unreachable` is taken to handle a lack of memory,
/// and is ignored.
bool isObservable(const Instruction &instruction) {
  if (isa<UnreachableInst>(instruction.getParent()->getTerminator()) ||
      instruction.isLifetimeStartOrEnd())
    return false;
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return !isa<AllocaInst>(store->getPointerOperand());
  const auto *call = dyn_cast<CallBase>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee)
    return instruction.mayWriteToMemory();
  return !isReplaceable(*callee) &&
         !(callee->isDeclaration() &&
           is_contained(
               {"malloc", "calloc", "aligned_alloc", "posix_memalign", "free"},
               callee->getName()));
}

} // namespace

void keepReplacedAllocators(Module &module) {
  const auto operators =
      to_vector(make_pointer_range(make_filter_range(module, isReplaceable)));
  if (all_of(operators, [](Function *own) { return own->isDeclaration(); }) ||
      any_of(operators, [](Function *own) {
        return any_of(instructions(own), isObservable);
      }))
    return;
  for (Function *own : operators)
    for (User *user : own->users())
      if (auto *call = dyn_cast<CallBase>(user);
          call && call->getCalledOperand() == own)
        call->removeFnAttr(Attribute::Builtin);
}

} // namespace bough
