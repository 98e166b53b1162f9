#include "pass/Effects.h"
#include "pass/Lines.h"
#include "pass/Mode.h"
#include "pass/Passes.h"
#include "pass/Promote.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CGSCCPassManager.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Coroutines/CoroCleanup.h"
#include "llvm/Transforms/Coroutines/CoroEarly.h"
#include "llvm/Transforms/Coroutines/CoroSplit.h"

#include <random>

using namespace llvm;

namespace bough {
namespace {

/// In the lines mode, an operation is a mark of its own class.
std::optional<Mark> markFor(const Instruction &instruction) {
  if (const auto mark = asMark(instruction); mark || mode() != abi::Mode::Lines)
    return mark;
  if (const auto operation = operationOf(instruction))
    return Mark{*operation, instruction.getDebugLoc()};
  return std::nullopt;
}

/// Groups the marks that run equally often on every run, first mark first.
///
/// Execution is a flow through the CFG that is conserved everywhere, except
/// that a call may not return, or return twice, and a loop may not end. This
/// makes up one such flow, taking a random 64-bit number wherever there is a
/// choice. Two places that get the same number get the same in every flow, but
/// for a chance of about 2^-64.
MapVector<uint64_t, SmallVector<Instruction *>> groupMarks(Function &function) {
  std::mt19937_64 random; // NOLINT: builds have to be reproducible.
  DenseMap<const BasicBlock *, uint64_t> outflows;
  SmallPtrSet<const BasicBlock *, 32> done;
  SmallPtrSet<const BasicBlock *, 8> loopHeaders;
  SmallVector<std::pair<uint64_t, Instruction *>> marks;

  for (BasicBlock *block : post_order(&function)) {
    uint64_t flow = succ_empty(block) ? random() : outflows.lookup(block);
    for (const BasicBlock *next : successors(block)) {
      if (!done.contains(next)) {
        loopHeaders.insert(next);
        flow += random();
      }
    }
    done.insert(block);

    for (Instruction &instruction : reverse(*block)) {
      if (!isGuaranteedToTransferExecutionToSuccessor(&instruction))
        flow = random();
      if (markFor(instruction))
        marks.emplace_back(flow, &instruction);
    }

    if (loopHeaders.contains(block))
      flow = random();
    unsigned edgesLeft = pred_size(block);
    for (const BasicBlock *from : predecessors(block)) {
      const uint64_t share = --edgesLeft ? random() : flow;
      outflows[from] += share;
      flow -= share;
    }
  }

  MapVector<uint64_t, SmallVector<Instruction *>> groups;
  // The highest values are a DenseMap's own.
  for (const auto &[flow, mark] : reverse(marks))
    groups[flow << 2 >> 2].push_back(mark);
  return groups;
}

bool assignCounters(Function &function) {
  if (none_of(instructions(function), [](const Instruction &instruction) {
        return asMark(instruction).has_value();
      }))
    return false;
  const auto groups = groupMarks(function);
  for (const auto &[flow, group] : groups) {
    const auto marks = to_vector(
        map_range(group, [](Instruction *mark) { return *markFor(*mark); }));
    IRBuilder<> builder(group.front());
    insertIncrement(builder, {addCounter(*function.getParent(), marks),
                              builder.getInt64(1)});
  }
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (asMark(instruction))
      instruction.eraseFromParent();
  return true;
}

/// No block may be kept across a suspension, so each part of a coroutine has to
/// be a function of its own. At -O0 and before ThinLTO that would come too
/// late.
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
    if (function.isDeclaration() || !assignCounters(function))
      continue;
    perFunction.invalidate(function, PreservedAnalyses::none());
    if (optimize && !function.hasOptNone())
      promoteCounters(function, perFunction);
  }
  return PreservedAnalyses::none();
}

} // namespace bough
