#include "pass/sharing/Speculation.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"

using namespace llvm;

namespace bough {

static constexpr StringRef Borrowed = "bough-borrowed-sanitize-thread";

/// LLVM does not speculate loads in a function that is built for
/// ThreadSanitizer, and has no other way to ask for that. So we borrow the
/// attribute.
void forbidSpeculation(Function &function) {
  if (function.hasFnAttribute(Attribute::SanitizeThread))
    return;
  function.addFnAttr(Attribute::SanitizeThread);
  function.addFnAttr(Borrowed);
}

void allowSpeculation(Function &function) {
  if (!function.hasFnAttribute(Borrowed))
    return;
  function.removeFnAttr(Attribute::SanitizeThread);
  function.removeFnAttr(Borrowed);
}

APInt usedLanes(const LoadInst &load) {
  const auto *vector = dyn_cast<FixedVectorType>(load.getType());
  if (!vector || vector->getScalarSizeInBits() % 8 != 0)
    return APInt::getAllOnes(1);
  const int count = vector->getNumElements();
  APInt lanes(count, 0);
  for (const Use &use : load.uses()) {
    const auto *pick = dyn_cast<ShuffleVectorInst>(use.getUser());
    if (!pick)
      return APInt::getAllOnes(1);
    for (const int lane : pick->getShuffleMask())
      if (lane >= 0 && lane / count == int(use.getOperandNo()))
        lanes.setBit(lane % count);
  }
  return lanes;
}

/// Whether the load fills a register in which a loop keeps a variable. Such a
/// load has no location and feeds a phi. It can have been moved ahead of its
/// condition only if its address is sure to be valid.
static bool isPromoted(const LoadInst &load) {
  const Value *address = load.getPointerOperand();
  const auto isWritten = [&](const User *user) {
    const auto *store = dyn_cast<StoreInst>(user);
    return store && store->getPointerOperand() == address &&
           store->getFunction() == load.getFunction();
  };
  return load.isSimple() && !load.getDebugLoc() &&
         isa<GlobalVariable, ConstantExpr, Argument>(address) &&
         any_of(load.users(),
                [](const User *user) { return isa<PHINode>(user); }) &&
         any_of(address->users(), isWritten);
}

SmallVector<Instruction *> readersInSource(LoadInst &load) {
  if (!isPromoted(load))
    return {&load};
  SmallSetVector<Instruction *, 8> copies, readers;
  copies.insert(&load);
  for (size_t at = 0; at < copies.size(); ++at)
    for (User *user : copies[at]->users())
      (isa<PHINode>(user) ? copies : readers).insert(cast<Instruction>(user));
  return {readers.begin(), readers.end()};
}

} // namespace bough
