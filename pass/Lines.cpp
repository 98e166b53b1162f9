#include "pass/Lines.h"

#include "pass/Effects.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace bough {
namespace {

/// Whether a mark for the instruction's line belongs before it. Bookkeeping
/// such as a lifetime marker does not count as running the line, since it is
/// not there at every -O level.
bool runsLine(const Instruction &instruction) {
  if (isa<PHINode, AllocaInst, UnreachableInst>(instruction) ||
      instruction.isEHPad() || instruction.isLifetimeStartOrEnd() ||
      instruction.isDebugOrPseudoInst() || asMark(instruction))
    return false;
  // Nothing may come between a guaranteed tail call and its return.
  const CallInst *jump = instruction.getParent()->getTerminatingMustTailCall();
  if (jump && jump->comesBefore(&instruction))
    return false;
  // Nor between a coroutine's suspension and the choice that follows it.
  const auto *previous =
      dyn_cast_or_null<IntrinsicInst>(instruction.getPrevNode());
  if (previous && previous->getIntrinsicID() == Intrinsic::coro_suspend)
    return false;
  return instruction.getDebugLoc() && instruction.getDebugLoc().getLine();
}

/// Whether the increment contributes to calls or iterations. Those have to stay
/// exact, so it is not moved even if that costs a tail call.
bool countsFrames(const Module &module, Increment increment) {
  return any_of(
      sharesOfCounter(module, increment.counter),
      [](const Share &share) { return share.mark.count < abi::Count::Line; });
}

/// The end of a block, as far back as it does nothing but count lines and
/// accumulate.
struct Tail {
  SmallVector<Instruction *> increments;
  Instruction *before = nullptr; ///< Null if that is the whole block.

  explicit Tail(BasicBlock &block) {
    for (Instruction &instruction : drop_begin(reverse(block))) {
      if (const auto increment = asIncrement(instruction);
          increment && isa<Constant>(increment->amount) &&
          !countsFrames(*block.getModule(), *increment)) {
        increments.push_back(&instruction);
      } else if (!isa<PHINode, BinaryOperator>(instruction) &&
                 !instruction.isLifetimeStartOrEnd()) {
        before = &instruction;
        return;
      }
    }
  }
};

bool mayRecurse(const Instruction *instruction,
                FunctionAnalysisManager &analyses) {
  const auto *call = dyn_cast_or_null<CallInst>(instruction);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  return call && !call->isInlineAsm() &&
         !(callee &&
           (callee->doesNotRecurse() || isLibraryFunction(*callee, analyses)));
}

/// The blocks that go straight on to `block`.
SmallVector<BasicBlock *> fallingInto(BasicBlock &block) {
  return to_vector(
      make_filter_range(predecessors(&block), [](BasicBlock *from) {
        return isa<BranchInst>(from->getTerminator()) &&
               from->getSingleSuccessor();
      }));
}

bool followsRecursion(BasicBlock &block, FunctionAnalysisManager &analyses) {
  if (const Instruction *before = Tail(block).before)
    return mayRecurse(before, analyses);
  return any_of(fallingInto(block), [&](BasicBlock *from) {
    return followsRecursion(*from, analyses);
  });
}

/// Moves the increments at the end of `block` up, past the calls that lead
/// there.
void hoistIncrements(BasicBlock &block, FunctionAnalysisManager &analyses) {
  const Tail tail(block);
  if (!followsRecursion(block, analyses))
    return;
  if (tail.before) {
    for (Instruction *increment : tail.increments)
      increment->moveBefore(block, tail.before->getIterator());
    return;
  }
  const SmallVector<BasicBlock *> straight = fallingInto(block);
  SmallSetVector<BasicBlock *, 4> others(pred_begin(&block), pred_end(&block));
  others.set_subtract(straight);
  if (any_of(others, [](BasicBlock *from) {
        return isa<IndirectBrInst, CallBrInst>(from->getTerminator());
      }))
    return;
  SmallVector<BasicBlock *> sources = straight;
  if (!others.empty() && !tail.increments.empty())
    sources.push_back(
        SplitBlockPredecessors(&block, others.getArrayRef(), ".count"));
  for (Instruction *increment : tail.increments) {
    for (BasicBlock *from : sources)
      increment->clone()->insertInto(from,
                                     from->getTerminator()->getIterator());
    increment->eraseFromParent();
  }
  for (BasicBlock *from : straight)
    hoistIncrements(*from, analyses);
}

} // namespace

SmallVector<Mark> markLines(Function &function) {
  SmallVector<Mark> marks;
  const auto add = [&](BasicBlock::iterator before, DILocation *location) {
    marks.push_back(
        {abi::Count::Line, location, static_cast<unsigned>(marks.size())});
    insertMark(before, marks.back());
  };
  for (BasicBlock &block : function) {
    SmallDenseSet<std::pair<const DIFile *, unsigned>> marked;
    if (DISubprogram *subprogram = function.getSubprogram();
        block.isEntryBlock() && subprogram->getScopeLine()) {
      marked.insert({subprogram->getFile(), subprogram->getScopeLine()});
      add(block.getFirstNonPHIOrDbgOrAlloca(),
          DILocation::get(function.getContext(), subprogram->getScopeLine(), 0,
                          subprogram));
    }
    for (Instruction &instruction : block)
      if (DILocation *location = instruction.getDebugLoc();
          runsLine(instruction) &&
          marked.insert({location->getFile(), location->getLine()}).second)
        add(instruction.getIterator(), location);
  }
  return marks;
}

void countBeforeTailCalls(Function &function,
                          FunctionAnalysisManager &analyses) {
  if (function.isDeclaration() || function.doesNotRecurse() ||
      function.hasOptNone())
    return;
  const auto exits = to_vector(
      make_filter_range(make_pointer_range(function), [&](BasicBlock *block) {
        return isa<ReturnInst>(block->getTerminator()) &&
               followsRecursion(*block, analyses);
      }));
  if (exits.empty())
    return;
  for (BasicBlock *exit : exits)
    hoistIncrements(*exit, analyses);
  analyses.invalidate(function, PreservedAnalyses::none());
  analyses.invalidate(function, SimplifyCFGPass().run(function, analyses));
}

std::optional<abi::Count> operationOf(const Instruction &instruction) {
  using abi::Count;
  if (instruction.isAtomic())
    return Count::Atomic;
  if (isa<LoadInst>(instruction))
    return Count::Load;
  if (isa<StoreInst>(instruction))
    return Count::Store;
  if (const auto *branch = dyn_cast<BranchInst>(&instruction))
    return branch->isConditional() ? std::optional(Count::Branch)
                                   : std::nullopt;
  if (isa<SwitchInst, IndirectBrInst>(instruction))
    return Count::Branch;
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  if (isa<CallBase>(instruction) &&
      (!intrinsic || isa<MemIntrinsic>(intrinsic)))
    return Count::Call;
  const bool computes =
      intrinsic ? intrinsic->doesNotAccessMemory() &&
                      !intrinsic->isAssumeLikeIntrinsic()
                : isa<BinaryOperator, UnaryOperator, CastInst, CmpInst,
                      SelectInst, GetElementPtrInst>(instruction);
  if (!computes)
    return std::nullopt;
  const auto isFloating = [](const Value *value) {
    return value->getType()->isFPOrFPVectorTy();
  };
  return isFloating(&instruction) || any_of(instruction.operands(), isFloating)
             ? Count::Floating
             : Count::Integer;
}

} // namespace bough
