#include "pass/Promote.h"

#include "pass/Compat.h"
#include "pass/Marks.h"
#include "pass/Mode.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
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
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace bough {
namespace {

/// More registers than this cost the loop more than memory does.
constexpr unsigned MaxCounters = 4;
/// Every exit adds every sum.
constexpr unsigned MaxAdditions = 12;

/// A loop that polls a flag runs until it is told to stop, and may well be read
/// or killed before that.
bool keepsCountersInMemory(const Instruction &instruction) {
  if (instruction.isVolatile() || instruction.isAtomic() ||
      !isGuaranteedToTransferExecutionToSuccessor(&instruction))
    return true;
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && !isa<IntrinsicInst>(call) && !call->doesNotAccessMemory();
}

/// Returns nothing for a loop that is better left as it is.
SmallVector<Instruction *> incrementsToPromote(const Loop &loop) {
  SmallVector<Instruction *> increments;
  for (BasicBlock *block : loop.blocks()) {
    for (Instruction &instruction : *block) {
      if (asIncrement(instruction))
        increments.push_back(&instruction);
      else if (keepsCountersInMemory(instruction))
        return {};
    }
  }
  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  if (exits.empty() || increments.size() > MaxCounters ||
      increments.size() * exits.size() > MaxAdditions)
    return {};
  return increments;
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
  auto expander =
      makeExpander<SCEVExpander>(evolution, loop.getHeader()->getDataLayout());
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

/// Repeats what the marks had kept from the loops.
void tidyLoops(Function &function, FunctionAnalysisManager &analyses) {
  // Simplifying induction variables once more makes other code than the plain
  // build has, which the cost mode must not.
  const bool onlySums = mode() == abi::Mode::Cost;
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

void promoteCounters(Function &function, FunctionAnalysisManager &analyses) {
  auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  SmallVector<AllocaInst *> sums;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || incrementsToPromote(*loop).empty())
      continue;
    simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr,
                 /*PreserveLCSSA=*/false);
    if (loop->isLoopSimplifyForm())
      for (Instruction *increment : incrementsToPromote(*loop))
        sums.push_back(promote(*increment, *loop));
  }
  if (!sums.empty())
    PromoteMemToReg(sums, dominators);
  analyses.invalidate(function, PreservedAnalyses::none());
  if (!sums.empty())
    tidyLoops(function, analyses);
}

} // namespace bough
