#include "pass/cost/MoveMarks.h"

#include "pass/Marks.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace bough {
namespace {

/// The optimizer speculates no more than a few instructions.
constexpr unsigned MostSpeculated = 4;

auto bodyOf(BasicBlock &block) {
  return make_range(block.getFirstNonPHIIt(),
                    block.getTerminator()->getIterator());
}

bool isMark(const Instruction &instruction) {
  return asMark(instruction).has_value();
}

/// A latch runs as often as its header, less the entries to the loop. So if it
/// holds only marks, they move to the header and are undone on the way in.
bool clearLatch(BasicBlock &latch, const DominatorTree &dominators) {
  BasicBlock *header = latch.getSingleSuccessor();
  const auto isPlainMark = [](const Instruction &instruction) {
    return isMark(instruction) && !asMark(instruction)->condition;
  };
  if (!header || !header->hasNPredecessors(2) ||
      !all_of(bodyOf(latch), isPlainMark) ||
      !dominators.properlyDominates(header, &latch))
    return false;
  BasicBlock *entry = *find_if(
      predecessors(header), [&](BasicBlock *from) { return from != &latch; });
  if (!isa<BranchInst>(entry->getTerminator()) || !entry->getSingleSuccessor())
    return false;

  for (Instruction &instruction : make_early_inc_range(bodyOf(latch))) {
    Mark undoing = *asMark(instruction);
    undoing.undoes = !undoing.undoes;
    insertMark(entry->getTerminator()->getIterator(), undoing);
    instruction.moveBefore(*header, header->getFirstInsertionPt());
  }
  return true;
}

bool isCheapButForMarks(BasicBlock &block) {
  unsigned cost = 0;
  return isa<BranchInst>(block.getTerminator()) && block.phis().empty() &&
         all_of(bodyOf(block), [&](const Instruction &instruction) {
           return isMark(instruction) ||
                  (isSafeToSpeculativelyExecute(&instruction) &&
                   ++cost <= MostSpeculated);
         });
}

/// The branch to `arm`, if the optimizer could do without it: by a select where
/// its two sides meet again, or by joining its condition with that of `arm`.
BranchInst *branchToSpare(BasicBlock &arm) {
  BasicBlock *head = arm.getSinglePredecessor();
  auto *branch = head ? dyn_cast<BranchInst>(head->getTerminator()) : nullptr;
  if (!branch || !branch->isConditional() || !isCheapButForMarks(arm))
    return nullptr;
  BasicBlock *other = branch->getSuccessor(branch->getSuccessor(0) == &arm);
  const bool isDiamond =
      arm.getSingleSuccessor() &&
      arm.getSingleSuccessor() == other->getSingleSuccessor() &&
      other->getSinglePredecessor() && isCheapButForMarks(*other);
  return isDiamond || is_contained(successors(&arm), other) ? branch : nullptr;
}

/// Computes before `arm` what `value` would be in it.
Value *speculate(Value *value, const BasicBlock &arm, IRBuilder<> &builder) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || instruction->getParent() != &arm)
    return value;
  Instruction *copy = instruction->clone();
  for (Use &operand : copy->operands())
    operand = speculate(operand, arm, builder);
  copy->dropUBImplyingAttrsAndMetadata();
  return builder.Insert(copy);
}

/// Moves the marks of `arm` before the branch to it, under its condition.
bool clearArm(BasicBlock &arm) {
  BranchInst *branch = branchToSpare(arm);
  if (!branch)
    return false;
  IRBuilder<> builder(branch);
  Value *taken = branch->getSuccessor(0) == &arm
                     ? branch->getCondition()
                     : builder.CreateNot(branch->getCondition());
  SmallDenseMap<Value *, Value *> conditions{{nullptr, taken}};
  for (Instruction &instruction : make_early_inc_range(bodyOf(arm))) {
    auto mark = asMark(instruction);
    if (!mark)
      continue;
    Value *&both = conditions[mark->condition];
    if (!both)
      both = builder.CreateLogicalAnd(taken,
                                      speculate(mark->condition, arm, builder));
    mark->condition = both;
    insertMark(branch->getIterator(), *mark);
    instruction.eraseFromParent();
  }
  return true;
}

/// Tells the inliner not to charge for what only the conditions of marks need.
void refundConditions(BasicBlock &block) {
  SmallPtrSet<const User *, 8> forMarks;
  CallInst *last = nullptr;
  int instructions = 0;
  constexpr StringRef Refund = "call-inline-cost";
  for (Instruction &instruction : reverse(block)) {
    if (const auto mark = asMark(instruction); mark && mark->condition) {
      forMarks.insert(&instruction);
      last = cast<CallInst>(&instruction);
      last->removeFnAttr(Refund);
    } else if (!instruction.use_empty() && !instruction.mayHaveSideEffects() &&
               all_of(instruction.users(), [&](const User *user) {
                 return forMarks.contains(user);
               })) {
      forMarks.insert(&instruction);
      ++instructions;
    }
  }
  if (instructions)
    last->addFnAttr(Attribute::get(
        block.getContext(), Refund,
        std::to_string(-instructions * InlineConstants::getInstrCost())));
}

} // namespace

PreservedAnalyses MoveMarksPass::run(Function &function,
                                     FunctionAnalysisManager &analyses) {
  const auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  bool changed = false;
  for (BasicBlock *block : post_order(&function))
    if (any_of(*block, isMark))
      changed |= clearLatch(*block, dominators) || clearArm(*block);
  for (BasicBlock &block : function)
    refundConditions(block);
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace bough
