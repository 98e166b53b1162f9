// The last step of instrumentation. It gives each function a descriptor and the
// code that finds its block, turns increments into additions in that block, and
// sets the context ID before each call.

#include "abi/Measures.h"
#include "pass/Benchmarks.h"
#include "pass/Callees.h"
#include "pass/Descriptors.h"
#include "pass/Diagnostics.h"
#include "pass/DirectCalls.h"
#include "pass/Effects.h"
#include "pass/Faults.h"
#include "pass/Host.h"
#include "pass/Lines.h"
#include "pass/LoopRequests.h"
#include "pass/Notices.h"
#include "pass/Passes.h"
#include "pass/Restore.h"
#include "pass/TailCalls.h"
#include "pass/Timing.h"
#include "pass/cost/Cost.h"
#include "pass/sharing/Checks.h"
#include "pass/sharing/Speculation.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <deque>

using namespace llvm;

namespace bough {
namespace {

/// Whether the instruction calls a function, by its name or through a pointer.
bool isRealCall(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && !call->isInlineAsm() && !isa<IntrinsicInst>(call);
}

/// Lowers one function, in two phases. The constructor numbers its counters and
/// slots, which adds its frames to the module's table. Once that has been done
/// for every function, `run` emits the descriptor and the code.
class Lowering {
public:
  Lowering(Function &function, FrameTable &frames, SourceLineTable &lines,
           const std::optional<Costs> &costs, FunctionAnalysisManager &analyses,
           abi::Mode mode, bool optimize)
      : function(function), descriptor(function, frames, mode) {
    SmallVector<External> externals;
    for (Instruction &instruction : instructions(function)) {
      if (asIncrement(instruction)) {
        addIncrement(instruction);
      } else if (const auto external =
                     asExternalCall(instruction, analyses, optimize)) {
        externals.push_back({&instruction,
                             addCall(instruction, external->callee),
                             external->times});
      } else if (isRealCall(instruction)) {
        addCall(instruction, "");
      }
    }
    if (isNeeded())
      countExternalCalls(externals, analyses);
    if (mode == abi::Mode::Sharing && isNeeded())
      sharing.plan(function, descriptor, lines, analyses);
    if (mode == abi::Mode::Timed && isNeeded())
      clockSlot = descriptor.ownSlot();
    if (costs && isNeeded())
      costs->describe(function, descriptor);
  }

  bool isNeeded() const {
    return descriptor.hasFrames() && !(increments.empty() && calls.empty());
  }

  /// Leaves the function plain if one block cannot hold its counters or slots.
  bool giveUpIfTooLarge() {
    if (descriptor.fitsBlock())
      return false;
    warn(function.getName() + " is not measured: it is too large");
    for (const auto &[increment, counter] : increments)
      increment->eraseFromParent();
    return true;
  }

  /// Without `restoreOnUnwind`, whoever catches has to be instrumented.
  void run(FunctionAnalysisManager &analyses, bool optimize,
           bool restoreOnUnwind) {
    const auto [constant, key] = descriptor.emit();
    entry = enter(function, constant, key);
    sharing.insert(entry.block);
    Instruction *clock = clockSlot ? startOwnClock() : nullptr;
    for (const auto &[increment, counter] : increments)
      count(*increment, counter);
    SmallVector<WeakVH> calling;
    for (const auto &[call, index] : calls) {
      IRBuilder<> builder(call);
      passSlot(*call, pointAtSlot(builder, index));
      calling.emplace_back(call);
    }

    BasicBlock *start = &function.getEntryBlock();
    resumeTailCalls(function, analyses, optimize);
    if (calls.empty() && !clock)
      return;
    // If a self-recursion has just become a loop, the lookup of the block is
    // now inside that loop, and finds another slot in each round. The context
    // ID to restore is the one from before the first round.
    const bool becameLoop = start != &function.getEntryBlock();
    if (becameLoop) {
      IRBuilder<> builder(function.getEntryBlock().getTerminator());
      entry.slot = getCurrent(builder);
    }
    SmallVector<Instruction *> remaining;
    for (Value *call : calling)
      if (call)
        remaining.push_back(cast<Instruction>(call));
    restoreCurrent(function, entry, remaining,
                   {.onUnwind = restoreOnUnwind || clock,
                    .aroundCalls = optimize && !clock && !becameLoop},
                   analyses);
    if (clock)
      stopClockOnExits(*clock, *start);
  }

  Function &function;

private:
  /// An increment with its counter in the block, or a call with its slot.
  using Numbered = std::pair<Instruction *, unsigned>;

  struct External {
    Instruction *call;
    unsigned slot, times;
  };

  void addIncrement(Instruction &increment) {
    increments.emplace_back(
        &increment, descriptor.counter(asIncrement(increment)->counter));
  }

  /// Whatever may run code outside the function needs a slot, or the time spent
  /// there would go to whichever call came before.
  unsigned addCall(Instruction &call, StringRef external) {
    return calls.emplace_back(&call, descriptor.slot(call, external)).second;
  }

  void countExternalCalls(ArrayRef<External> externals,
                          FunctionAnalysisManager &analyses) {
    const CallCounts counts = countCalls(
        to_vector(map_range(externals,
                            [](const External &each) { return each.call; })),
        analyses);
    for (Instruction *increment : counts.newIncrements)
      addIncrement(*increment);
    for (const auto [external, sum] : zip(externals, counts.sums))
      descriptor.addCalls(external.slot, sum, external.times);
  }

  Value *pointAtSlot(IRBuilder<> &builder, unsigned index) const {
    Value *slot = inBlock(builder, entry.block, abi::slotOffset(index));
    setCurrent(builder, slot);
    return slot;
  }

  Instruction *startOwnClock() const {
    IRBuilder<> builder(entry.block->getNextNode());
    pointAtSlot(builder, *clockSlot);
    return cast<Instruction>(startClock(builder));
  }

  void count(Instruction &increment, unsigned counter) const {
    IRBuilder<> builder(&increment);
    Value *address = inBlock(builder, entry.block, abi::counterOffset(counter));
    Value *old = unsanitized(builder.CreateLoad(builder.getInt64Ty(), address));
    // The code generator may put a store off until after a fault, to pair it
    // with that of the next counter.
    unsanitized(builder.CreateStore(
        builder.CreateAdd(old, asIncrement(increment)->amount), address,
        /*isVolatile=*/recoversFromFaults(*function.getParent())));
    increment.eraseFromParent();
  }

  DescriptorBuilder descriptor;
  SharingChecks sharing;
  SmallVector<Numbered> increments, calls;
  std::optional<unsigned> clockSlot;
  Entry entry{};
};

/// Adds a constructor that tells the runtime of all the module's lines when it
/// is loaded, so that a report can show the lines that never ran.
class LineDeclaration {
public:
  LineDeclaration(Module &module, FrameTable &frames)
      : constructor(*createSanitizerCtor(module, "__bough_declare_lines")),
        descriptor(constructor, frames, abi::Mode::Lines) {
    for (const Share &share : sharesOfCounter(module, AllLinesCounter))
      descriptor.declare(share.mark);
  }

  void emit() {
    Module &module = *constructor.getParent();
    IRBuilder<> builder(constructor.getEntryBlock().getTerminator());
    builder.CreateCall(module.getOrInsertFunction(BOUGH_DECLARE,
                                                  builder.getVoidTy(),
                                                  builder.getPtrTy()),
                       descriptor.emit().first);
    appendToGlobalCtors(module, &constructor, /*Priority=*/2);
  }

private:
  Function &constructor;
  DescriptorBuilder descriptor;
};

/// Makes the changes that have to come before any function is given its slots,
/// since they add calls, move increments or replace whole functions.
void prepareModule(Module &module, ModuleAnalysisManager &analyses,
                   abi::Mode mode, bool optimize) {
  FunctionAnalysisManager &perFunction = functionAnalyses(module, analyses);
  if (mode == abi::Mode::Lines && optimize)
    for (Function &function : module)
      countBeforeTailCalls(function, perFunction);
  if (isForLinkTimeOptimization(module))
    for (Function &function : module)
      withdrawLoopRequests(function);
  for_each(module, allowSpeculation);
  noticeCalls(module);
  addEffects(module, analyses, MemoryEffects::unknown());
  if (mode == abi::Mode::Contexts && optimize)
    addSlotParameters(module, perFunction);
}

/// Whether every caller of the function is sure to set the context ID again
/// before its next call, and so does not need it restored after an exception.
bool hasOnlyInstrumentedCallers(
    const Function &function,
    const SmallPtrSetImpl<const Function *> &instrumented) {
  return function.hasLocalLinkage() &&
         all_of(function.uses(), [&](const Use &use) {
           const auto *call = dyn_cast<CallBase>(use.getUser());
           return call && call->isCallee(&use) && !call->isMustTailCall() &&
                  instrumented.contains(call->getFunction());
         });
}

} // namespace

PreservedAnalyses LowerPass::run(Module &module,
                                 ModuleAnalysisManager &analyses) {
  if (stageOf(module) != Stage::Marked)
    return PreservedAnalyses::all();

  FunctionAnalysisManager &perFunction = functionAnalyses(module, analyses);
  const bool optimize = level != OptimizationLevel::O0;
  std::optional<Costs> costs;
  if (mode == abi::Mode::Cost)
    costs.emplace(module, perFunction, level);
  prepareModule(module, analyses, mode, optimize);

  // All frames have to be known before the first descriptor can refer to them.
  FrameTable frames(module);
  SourceLineTable sourceLines(module);
  std::deque<Lowering> lowerings;
  SmallPtrSet<const Function *, 32> instrumented;
  for (Function &function : module) {
    Lowering &lowering = lowerings.emplace_back(
        function, frames, sourceLines, costs, perFunction, mode, optimize);
    if (lowering.isNeeded() && !lowering.giveUpIfTooLarge())
      instrumented.insert(&function);
    else
      lowerings.pop_back();
  }

  noteOwnSymbols(module, instrumented);
  if (mode == abi::Mode::Lines)
    LineDeclaration(module, frames).emit();

  for (Lowering &lowering : lowerings)
    lowering.run(perFunction, optimize,
                 !hasOnlyInstrumentedCallers(lowering.function, instrumented));
  for (Function &function : module)
    resumeTailCalls(function, perFunction, optimize);

  if (costs)
    for (Lowering &lowering : lowerings)
      separateBenchmarkArguments(lowering.function);

  noticeLeaving(module);
  setStage(module, Stage::Lowered);
  return PreservedAnalyses::none();
}

} // namespace bough
