// Finds the functions that run a timed loop of Google Benchmark, and has each
// tell the runtime its arguments. abi/Benchmarks.h says why.

#include "pass/Benchmarks.h"

#include "abi/Benchmarks.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bough {

/// `benchmark::State::StartKeepRunning()`, with which every timed loop begins.
constexpr StringLiteral StartKeepRunning =
    "_ZN9benchmark5State16StartKeepRunningEv";

/// Where a `benchmark::State` has its arguments, which are its only vector. The
/// vectors of libstdc++ and libc++ both begin with their first and last
/// pointer.
static std::optional<uint64_t> offsetOfArguments(const Module &module) {
  StructType *state =
      StructType::getTypeByName(module.getContext(), "class.benchmark::State");
  if (!state || state->isOpaque())
    return std::nullopt;
  for (const auto [index, member] : enumerate(state->elements()))
    if (const auto *type = dyn_cast<StructType>(member);
        type && type->hasName() &&
        (type->getName().starts_with("class.std::vector") ||
         type->getName().starts_with("class.std::__1::vector")))
      return module.getDataLayout().getStructLayout(state)->getElementOffset(
          index);
  return std::nullopt;
}

/// Finds the parameter that holds the `benchmark::State` on which `start` is
/// called. Unoptimized code reloads it from a variable, so there we take the
/// last parameter that refers to an object of the same size.
static Argument *findState(CallBase &start) {
  if (auto *direct = dyn_cast<Argument>(start.getArgOperand(0)))
    return direct;
  const uint64_t bytes = start.getParamDereferenceableBytes(0);
  Argument *found = nullptr;
  for (Argument &parameter : reverse(start.getFunction()->args()))
    if (!found && bytes != 0 && parameter.getType()->isPointerTy() &&
        parameter.getDereferenceableBytes() == bytes)
      found = &parameter;
  return found;
}

/// Enters the arguments' frame at the very start of the function, and leaves it
/// at the very end. The function is already lowered, so it looks its block up
/// inside that frame.
static void runUnderArguments(Argument &state, uint64_t offset) {
  Function &function = *state.getParent();
  Module &module = *function.getParent();
  IRBuilder<> builder(&function.getEntryBlock().front());
  Type *pointer = builder.getPtrTy();
  const auto load = [&](uint64_t at) -> Value * {
    return builder.CreateLoad(
        pointer, builder.CreateConstGEP1_64(builder.getInt8Ty(), &state, at));
  };
  Value *first = load(offset);
  Value *last = load(offset + module.getDataLayout().getPointerSize());
  Value *caller =
      builder.CreateCall(module.getOrInsertFunction(BOUGH_ENTER_ARGUMENTS,
                                                    pointer, pointer, pointer),
                         {first, last});
  for (BasicBlock &block : function)
    if (isa<ReturnInst, ResumeInst>(block.getTerminator()) &&
        !block.getTerminatingMustTailCall())
      IRBuilder<>(block.getTerminator())
          .CreateCall(module.getOrInsertFunction(BOUGH_LEAVE_ARGUMENTS,
                                                 builder.getVoidTy(), pointer),
                      caller);
}

void separateBenchmarkArguments(Function &function) {
  const Module &module = *function.getParent();
  const Function *start = module.getFunction(StartKeepRunning);
  const std::optional<uint64_t> offset =
      start ? offsetOfArguments(module) : std::nullopt;
  if (!offset)
    return;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction);
        call && call->getCalledFunction() == start)
      if (Argument *state = findState(*call))
        return runUnderArguments(*state, *offset);
}

} // namespace bough
