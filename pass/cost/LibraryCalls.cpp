#include "pass/cost/LibraryCalls.h"

#include "abi/Cost.h"
#include "pass/Callees.h"
#include "pass/Descriptors.h"
#include "pass/Notices.h"
#include "pass/cost/Prices.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bough {
namespace {

/// The code generator expands a constant size up to this, and so counts it.
constexpr uint64_t LargestInlineBytes = 128;

/// A program may declare a function of the library as it likes.
bool fits(const CallBase &call, const Price &price) {
  const auto has = [&](unsigned index, Type::TypeID type) {
    return index < call.arg_size() &&
           call.getArgOperand(index)->getType()->getTypeID() == type;
  };
  const bool number = has(price.argument, Type::IntegerTyID),
             string = has(price.argument, Type::PointerTyID);
  switch (price.size) {
  case Size::None:
    return false;
  case Size::Argument:
    return number;
  case Size::Product:
    return number && has(price.argument + 1, Type::IntegerTyID);
  case Size::String:
  case Size::NonNull:
    return string;
  case Size::Joined:
    return string && has(price.argument + 1, Type::PointerTyID);
  case Size::Items:
    return number && call.getType()->isIntegerTy();
  case Size::IfEqualPrefix:
    return number && has(0, Type::PointerTyID) && call.getType()->isIntegerTy();
  case Size::Result:
    return call.getType()->isIntegerTy();
  case Size::IfEqual:
    return (number || string) && call.getType()->isIntegerTy();
  case Size::UntilFound:
    return (number || string) && has(0, Type::PointerTyID) &&
           call.getType()->isPointerTy();
  }
  llvm_unreachable("every size is handled");
}

const ConstantInt *constantSize(const CallBase &call, const Price &price) {
  return is_contained({Size::Argument, Size::IfEqual, Size::IfEqualPrefix},
                      price.size)
             ? dyn_cast<ConstantInt>(call.getArgOperand(price.argument))
             : nullptr;
}

Value *lengthOf(IRBuilder<> &builder, Value *string, Value *limit = nullptr) {
  Type *word = builder.getInt64Ty();
  CallInst *length = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          BOUGH_LENGTH, word, builder.getPtrTy(), word),
      {string, limit ? limit : Constant::getAllOnesValue(word)});
  length->setDoesNotThrow();
  return length;
}

/// Leaves `builder` where the result is known.
Value *bytesOf(IRBuilder<> &builder, CallBase &call, const Price &price) {
  Type *word = builder.getInt64Ty();
  Value *zero = builder.getInt64(0);
  const auto number = [&](unsigned index) {
    return builder.CreateZExtOrTrunc(call.getArgOperand(index), word);
  };
  if (price.size == Size::Argument)
    return number(price.argument);
  if (price.size == Size::Product)
    return builder.CreateMul(number(price.argument),
                             number(price.argument + 1));
  if (price.size == Size::String)
    return lengthOf(builder, call.getArgOperand(price.argument));
  if (price.size == Size::Joined) {
    Value *first = lengthOf(builder, call.getArgOperand(price.argument));
    return builder.CreateAdd(
        first, lengthOf(builder, call.getArgOperand(price.argument + 1)));
  }
  if (price.size == Size::NonNull)
    return builder.CreateSelect(
        builder.CreateIsNull(call.getArgOperand(price.argument)), zero,
        builder.getInt64(Price::UnitBytes));

  builder.SetInsertPoint(placeAfter(call));
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  if (price.size == Size::Result)
    return builder.CreateSelect(builder.CreateIsNeg(&call), zero,
                                builder.CreateZExtOrTrunc(&call, word));
  if (price.size == Size::Items) {
    Value *items = builder.CreateZExtOrTrunc(&call, word);
    return builder.CreateMul(items, number(price.argument));
  }
  Value *isNull = builder.CreateIsNull(&call);
  Value *limit = call.getArgOperand(price.argument);
  Value *whole = builder.CreateSelect(isNull, limit,
                                      Constant::getNullValue(limit->getType()));
  whole = limit->getType()->isPointerTy()
              ? lengthOf(builder, whole)
              : builder.CreateZExtOrTrunc(whole, word);
  if (price.size == Size::IfEqual)
    return whole;
  if (price.size == Size::IfEqualPrefix)
    return lengthOf(builder, call.getArgOperand(0), whole);
  return builder.CreateSelect(
      isNull, whole,
      builder.CreateSub(builder.CreatePtrToInt(&call, word),
                        builder.CreatePtrToInt(call.getArgOperand(0), word)));
}

Meter addMeter(IRBuilder<> &builder, Value *amount, Work work) {
  const unsigned counter =
      addCounter(*builder.GetInsertBlock()->getModule(), {});
  insertIncrement(builder, {counter, amount});
  return {counter, work};
}

/// The functions with a price that an indirect call is compared with, as hooks
/// that default to `malloc` and `free` are common. Only one whose address the
/// module takes is tried, so that the program links as it did.
SmallVector<Function *, 1> likelyCallees(const CallBase &call) {
  SmallVector<Function *, 1> callees;
  for (StringRef name : {"malloc", "calloc", "realloc", "free", "strcmp"})
    if (Function *callee = call.getModule()->getFunction(name);
        callee && callee->isDeclaration() &&
        callee->getFunctionType() == call.getFunctionType() &&
        callee->hasAddressTaken())
      callees.push_back(callee);
  return callees;
}

SmallVector<Meter, 1> meterIndirectCall(CallBase &call) {
  SmallVector<Meter, 1> meters;
  IRBuilder<> builder(&call);
  for (Function *callee : likelyCallees(call)) {
    const Price &price = *priceOfCall(callee->getName());
    Value *isCallee = builder.CreateICmpEQ(call.getCalledOperand(), callee);
    meters.push_back(addMeter(
        builder, builder.CreateZExt(isCallee, builder.getInt64Ty()),
        {call.getDebugLoc(), symbolOf(callee->getName()),
         price.base + (price.size == Size::NonNull ? price.perUnit : 0)}));
  }
  return meters;
}

/// The function outside the module that `call` names, or that an intrinsic of
/// memory stands for. Empty for any other call.
StringRef externalCallee(const CallBase &call) {
  if (const auto *memory = dyn_cast<MemIntrinsic>(&call))
    return libraryFunctionFor(*memory);
  const auto *callee = dyn_cast<Function>(call.getCalledOperand());
  return callee && callee->isDeclarationForLinker() && !callee->isIntrinsic()
             ? callee->getName()
             : "";
}

} // namespace

StringRef unpricedCallee(const CallBase &call) {
  if (call.isIndirectCall())
    return likelyCallees(call).empty() ? abi::UnknownCallee : "";
  const StringRef callee = externalCallee(call);
  return priceOfCall(callee) || callee.starts_with("__bough_") ? "" : callee;
}

std::optional<Work> priceOfConstants(const CallBase &call) {
  const StringRef callee = externalCallee(call);
  const Price *price = priceOfCall(callee);
  if (!price)
    return std::nullopt;

  uint64_t extra = 0;
  const FunctionType *type = call.getFunctionType();
  if (StringRef format;
      type->isVarArg() && type->getNumParams() &&
      getConstantStringInfo(call.getArgOperand(type->getNumParams() - 1),
                            format))
    extra = priceOfFormat(callee, format);
  if (price->size == Size::Argument && fits(call, *price))
    if (const ConstantInt *bytes = constantSize(call, *price);
        bytes && bytes->getValue().ugt(LargestInlineBytes))
      extra =
          bytes->getLimitedValue(INT32_MAX) * price->perUnit / Price::UnitBytes;
  if (!extra)
    return std::nullopt;
  return Work{call.getDebugLoc(), symbolOf(callee),
              static_cast<unsigned>(std::min<uint64_t>(extra, INT32_MAX / 2))};
}

SmallVector<Meter, 1> meterCall(CallBase &call) {
  if (call.isIndirectCall())
    return meterIndirectCall(call);
  const StringRef callee = externalCallee(call);
  const Price *price = priceOfCall(callee);
  if (!price || !fits(call, *price) || call.isMustTailCall())
    return {};
  if (const ConstantInt *bytes = constantSize(call, *price);
      bytes && (price->size == Size::Argument ||
                bytes->getValue().ule(LargestInlineBytes)))
    return {};

  IRBuilder<> builder(&call);
  Value *bytes = bytesOf(builder, call, *price);
  // A size of -1 stands for "no limit" or is refused; it is no work.
  constexpr uint64_t LargestBytes = uint64_t{1} << 40;
  bytes = builder.CreateSelect(
      builder.CreateICmpULT(bytes, builder.getInt64(LargestBytes)), bytes,
      builder.getInt64(0));
  Value *amount = builder.CreateLShr(
      builder.CreateMul(bytes, builder.getInt64(price->perUnit)),
      Log2_32(Price::UnitBytes));
  return {addMeter(builder, amount, {call.getDebugLoc(), symbolOf(callee), 1})};
}

} // namespace bough
