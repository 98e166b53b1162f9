// The second step of instrumentation, which replaces marks by increments of
// counters. Flow.h chooses where those go, and Promote.h takes them out of
// loops.

#include "pass/Effects.h"
#include "pass/Flow.h"
#include "pass/Lines.h"
#include "pass/Passes.h"
#include "pass/Promote.h"
#include "pass/sharing/Motifs.h"

#include "llvm/Analysis/CGSCCPassManager.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Coroutines/CoroCleanup.h"
#include "llvm/Transforms/Coroutines/CoroEarly.h"
#include "llvm/Transforms/Coroutines/CoroSplit.h"

using namespace llvm;

namespace bough {
namespace {

/// Replaces each conditional mark by an increment that adds its condition.
/// Adjacent marks with the same condition share one counter.
void countConditionalMarks(BasicBlock &block) {
  for (auto next = block.begin(); next != block.end();) {
    const auto first = asMark(*next);
    if (!first || !first->condition) {
      ++next;
      continue;
    }
    SmallVector<Share> shares;
    for (auto mark = first; mark && mark->condition == first->condition;
         mark = asMark(*next)) {
      shares.push_back({*mark});
      next = next->eraseFromParent();
    }
    IRBuilder<> builder(&*next);
    insertIncrement(
        builder, {addCounter(*block.getModule(), shares),
                  builder.CreateZExt(first->condition, builder.getInt64Ty())});
  }
}

/// Replaces all the function's marks by increments, and returns false if it has
/// none. `promote` says that the counters of loops will move to registers.
bool assignCounters(Function &function, FunctionAnalysisManager &analyses,
                    abi::Mode mode, bool promote) {
  if (none_of(instructions(function), [](const Instruction &instruction) {
        return asMark(instruction).has_value();
      }))
    return false;
  if (promote)
    markLongLoops(function, analyses);
  for (BasicBlock &block : function)
    countConditionalMarks(block);
  const Motifs motifs = mode == abi::Mode::Sharing && promote
                            ? findMotifs(function, analyses)
                            : Motifs();
  // In the sharing and lines modes, an operation is a mark of its own class.
  const auto markFor = [&](const Instruction &each) -> std::optional<Mark> {
    if (const auto mark = asMark(each))
      return mark;
    if (const auto motif = motifs.find(&each); motif != motifs.end())
      return Mark{motif->second, each.getDebugLoc()};
    if (mode == abi::Mode::Lines)
      if (const auto operation = operationOf(each))
        return Mark{*operation, each.getDebugLoc()};
    return std::nullopt;
  };
  for (const auto &[before, shares] :
       planCounters(function, analyses, markFor)) {
    IRBuilder<> builder(before);
    insertIncrement(builder, {addCounter(*function.getParent(), shares),
                              builder.getInt64(1)});
  }
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (asMark(instruction))
      instruction.eraseFromParent();
  return true;
}

/// Splits coroutines now if LLVM has not yet done so, as at -O0 and before
/// ThinLTO. A coroutine may be resumed in another context, so it must not keep
/// its block across a suspension. Each part has to be a function of its own,
/// which looks a block up when it is entered.
void splitCoroutines(Module &module, ModuleAnalysisManager &analyses,
                     bool optimize) {
  if (none_of(module, [](const Function &function) {
        return function.isPresplitCoroutine();
      }))
    return;
  ModulePassManager passes;
  if (!optimize)
    passes.addPass(CoroEarlyPass());
  passes.addPass(
      createModuleToPostOrderCGSCCPassAdaptor(CoroSplitPass(optimize)));
  passes.addPass(CoroCleanupPass());
  passes.run(module, analyses);
}

} // namespace

PreservedAnalyses CountPass::run(Module &module,
                                 ModuleAnalysisManager &analyses) {
  if (stageOf(module) != Stage::Marked)
    return PreservedAnalyses::all();
  splitCoroutines(module, analyses, optimize);

  FunctionAnalysisManager &perFunction = functionAnalyses(module, analyses);
  for (Function &function : module) {
    const bool promote = optimize && !function.hasOptNone();
    if (function.isDeclaration() ||
        !assignCounters(function, perFunction, mode, promote))
      continue;
    perFunction.invalidate(function, PreservedAnalyses::none());
    if (promote)
      promoteCounters(function, perFunction, mode);
  }
  return PreservedAnalyses::none();
}

} // namespace bough
