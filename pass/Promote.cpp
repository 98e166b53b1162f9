#include "pass/Promote.h"

#include "pass/Compat.h"
#include "pass/Faults.h"
#include "pass/Marks.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/IndVarSimplify.h"
#include "llvm/Transforms/Scalar/LoopDeletion.h"
#include "llvm/Transforms/Scalar/LoopIdiomRecognize.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace bough {
namespace {

/// More registers than this cost the loop more than memory does.
constexpr unsigned MaxCounters = 4;
/// Every exit adds every sum.
constexpr unsigned MaxAdditions = 12;
/// A loop that is sure to end sooner is over within microseconds.
constexpr unsigned LongLoopIterations = 1024;

/// Whether a loop with this instruction has to count in memory. That is so if
/// it may be left other than by an exit, or if it may be polling a flag. Such a
/// loop runs until it is told to stop, and the recording may well be read, or
/// the process killed, before then.
bool keepsCountersInMemory(const Instruction &instruction) {
  if (asMark(instruction) || asIncrement(instruction))
    return false;
  if (instruction.isVolatile() || instruction.isAtomic() ||
      !isGuaranteedToTransferExecutionToSuccessor(&instruction))
    return true;
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && !isa<IntrinsicInst>(call) && !call->doesNotAccessMemory();
}

/// Whether the loop goes through an array, a list or a tree, and so ends with
/// it.
bool walksMemory(const Loop &loop, ScalarEvolution &evolution) {
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (Value *address = getLoadStorePointerOperand(&instruction);
          address &&
          !evolution.isLoopInvariant(evolution.getSCEV(address), &loop))
        return true;
  return false;
}

/// A loop with no end in sight, such as a search for a number, may run until
/// the process ends. It gains little from a register, as it cannot be
/// vectorized.
bool suitsRegisters(const Loop &loop, ScalarEvolution &evolution) {
  return loop.isInnermost() && !loop.hasNoExitBlocks() &&
         !recoversFromFaults(*loop.getHeader()->getModule()) &&
         none_of(loop.blocks(),
                 [](const BasicBlock *block) {
                   return any_of(*block, keepsCountersInMemory);
                 }) &&
         (!isa<SCEVCouldNotCompute>(
              evolution.getSymbolicMaxBackedgeTakenCount(&loop)) ||
          walksMemory(loop, evolution));
}

/// The context that holds all the loop's marks: that of its own iterations, or
/// else that of the function which it is in. Null if there are no marks.
DILocation *contextOf(const Loop &loop) {
  const auto rank = [](const Mark &mark) {
    unsigned depth = 0;
    for (const DILocation *link = mark.location; link;
         link = link->getInlinedAt())
      ++depth;
    return std::pair(depth, mark.location->getBaseDiscriminator());
  };
  std::optional<Mark> outermost;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (const auto mark = asMark(instruction);
          mark && mark->location &&
          (!outermost || rank(*mark) < rank(*outermost)))
        outermost = mark;
  if (!outermost)
    return nullptr;
  DILocation *location = outermost->location;
  return location->getBaseDiscriminator() || !location->getInlinedAt()
             ? location
             : location->getInlinedAt();
}

/// Whether a pragma asks to vectorize the loop, and its shape allows that.
bool isToBeVectorized(const Loop &loop) {
  return (hasVectorizeTransformation(&loop) & TM_Enable) &&
         loop.getLoopLatch() && loop.getLoopLatch() == loop.getExitingBlock();
}

/// Returns nothing for a loop that is better left as it is.
SmallVector<Instruction *> incrementsToPromote(const Loop &loop) {
  SmallVector<Instruction *> increments;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (asIncrement(instruction))
        increments.push_back(&instruction);
  if (isToBeVectorized(loop))
    return increments;
  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  if (increments.size() > MaxCounters ||
      increments.size() * exits.size() > MaxAdditions)
    return {};
  return increments;
}

/// Makes a conditional increment add in every iteration, if only zero. The
/// vectorizer takes that for a sum, but not a choice between two sums. Returns
/// the variable that carries the amount to the latch.
AllocaInst *moveToLatch(Instruction &instruction, const Loop &loop) {
  BasicBlock &entry = instruction.getFunction()->getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  AllocaInst *amount = builder.CreateAlloca(builder.getInt64Ty());

  BasicBlock *header = loop.getHeader(), *latch = loop.getLoopLatch();
  builder.SetInsertPoint(header, header->getFirstInsertionPt());
  builder.CreateStore(builder.getInt64(0), amount);

  builder.SetInsertPoint(&instruction);
  builder.CreateStore(asIncrement(instruction)->amount, amount);

  instruction.moveBefore(*latch, latch->getTerminator()->getIterator());
  builder.SetInsertPoint(&instruction);
  instruction.setOperand(0, builder.CreateLoad(builder.getInt64Ty(), amount));
  return amount;
}

AllocaInst *promote(Instruction &instruction, const Loop &loop) {
  const Increment increment = *asIncrement(instruction);
  BasicBlock &entry = instruction.getFunction()->getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  Type *type = builder.getInt64Ty();
  AllocaInst *sum = builder.CreateAlloca(type, nullptr, "count");

  builder.SetInsertPoint(loop.getLoopPreheader()->getTerminator());
  builder.CreateStore(builder.getInt64(0), sum);

  builder.SetInsertPoint(&instruction);
  builder.CreateStore(
      builder.CreateAdd(builder.CreateLoad(type, sum), increment.amount), sum);

  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  for (BasicBlock *exit : exits) {
    builder.SetInsertPoint(exit, exit->getFirstInsertionPt());
    builder.SetCurrentDebugLocation(instruction.getDebugLoc());
    insertIncrement(builder,
                    {increment.counter, builder.CreateLoad(type, sum)});
  }
  instruction.eraseFromParent();
  return sum;
}

/// Replaces each sum that the loop's bounds settle by its formula. A loop that
/// kept adding it up would look wider and longer to the vectorizer.
void settleSums(const Loop &loop, ScalarEvolution &evolution) {
  auto expander = makeExpander<SCEVExpander>(
      evolution, *loop.getHeader()->getModule(), "sum");
  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  for (BasicBlock *exit : exits) {
    for (Instruction &instruction : *exit) {
      const auto increment = asIncrement(instruction);
      if (!increment)
        continue;
      const SCEV *sum =
          evolution.getSCEVAtScope(increment->amount, loop.getParentLoop());
      if (!isa<SCEVUnknown>(sum) && evolution.isLoopInvariant(sum, &loop) &&
          expander.isSafeToExpandAt(sum, &instruction))
        instruction.setOperand(
            0, expander.expandCodeFor(sum, sum->getType(), &instruction));
    }
  }
  DeleteDeadPHIs(loop.getHeader());
}

/// Runs the loop optimizations again that the marks had blocked the first time.
void tidyLoops(Function &function, FunctionAnalysisManager &analyses,
               abi::Mode mode) {
  // Simplifying induction variables once more makes other code than the plain
  // build has, which the cost mode must not.
  const bool onlySums = mode == abi::Mode::Cost;
  if (onlySums) {
    auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    for (const Loop *loop :
         analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
      if (loop->isInnermost())
        settleSums(*loop, evolution);
    analyses.invalidate(function, PreservedAnalyses::allInSet<CFGAnalyses>());
  }
  LoopPassManager loopPasses;
  loopPasses.addPass(LoopIdiomRecognizePass());
  if (!onlySums)
    loopPasses.addPass(IndVarSimplifyPass());
  loopPasses.addPass(LoopDeletionPass());
  FunctionPassManager passes;
  passes.addPass(createFunctionToLoopPassAdaptor(std::move(loopPasses)));
  passes.addPass(SimplifyCFGPass());
  passes.run(function, analyses);
}

} // namespace

void markLongLoops(Function &function, FunctionAnalysisManager &analyses) {
  auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  bool changed = false;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!suitsRegisters(*loop, evolution))
      continue;
    const unsigned most = evolution.getSmallConstantMaxTripCount(loop);
    Mark mark{abi::Count::Unfinished, contextOf(*loop)};
    if (!mark.location || (most && most <= LongLoopIterations))
      continue;
    changed |= simplifyLoop(loop, &dominators, &loops, &evolution, nullptr,
                            nullptr, /*PreserveLCSSA=*/false);
    if (!loop->isLoopSimplifyForm())
      continue;
    insertMark(loop->getLoopPreheader()->getTerminator()->getIterator(), mark);
    mark.undoes = true;
    SmallVector<BasicBlock *> exits;
    loop->getUniqueExitBlocks(exits);
    for (BasicBlock *exit : exits)
      insertMark(exit->getFirstInsertionPt(), mark);
  }
  if (changed)
    analyses.invalidate(function, PreservedAnalyses::none());
}

void promoteCounters(Function &function, FunctionAnalysisManager &analyses,
                     abi::Mode mode) {
  auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  auto candidates = loops.getLoopsInPreorder();
  erase_if(candidates, [&](Loop *loop) {
    return !suitsRegisters(*loop, evolution) ||
           incrementsToPromote(*loop).empty();
  });
  SmallVector<AllocaInst *> sums;
  for (Loop *loop : candidates) {
    simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr,
                 /*PreserveLCSSA=*/false);
    if (!loop->isLoopSimplifyForm())
      continue;
    for (Instruction *increment : incrementsToPromote(*loop)) {
      if (isToBeVectorized(*loop) &&
          !dominators.dominates(increment->getParent(), loop->getLoopLatch()))
        sums.push_back(moveToLatch(*increment, *loop));
      sums.push_back(promote(*increment, *loop));
    }
  }
  if (!sums.empty())
    PromoteMemToReg(sums, dominators);
  analyses.invalidate(function, PreservedAnalyses::none());
  if (!sums.empty())
    tidyLoops(function, analyses, mode);
}

} // namespace bough
