#include "pass/Lines.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace bough {
namespace {

/// Whether the instruction does something that the line says, at every -O
/// level.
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
