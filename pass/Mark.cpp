// The first step of instrumentation, which runs on IR fresh from Clang. It
// numbers the loops and regions of each function, writes those numbers into the
// debug locations, and inserts the marks that Marks.h describes.

#include "pass/Allocators.h"
#include "pass/Compat.h"
#include "pass/ComputedGotos.h"
#include "pass/Diagnostics.h"
#include "pass/Effects.h"
#include "pass/Faults.h"
#include "pass/Host.h"
#include "pass/Lines.h"
#include "pass/Notices.h"
#include "pass/Passes.h"
#include "pass/Regions.h"
#include "pass/Selection.h"
#include "pass/SourceFiles.h"
#include "pass/SourceLoops.h"
#include "pass/Structors.h"
#include "pass/TailCalls.h"
#include "pass/Target.h"
#include "pass/Timing.h"
#include "pass/sharing/Speculation.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace bough {
namespace {

/// Marks one function.
class Marker {
public:
  explicit Marker(Function &function)
      : function(function), loops(function), regions(function) {}

  void run(abi::Mode mode) {
    numberScopes();
    for (Instruction &instruction : instructions(function))
      if (DILocation *location = instruction.getDebugLoc())
        instruction.setDebugLoc(inScope(location, scopeOf(instruction)));
    addMarkedFunction(function, scopes);
    if (mode == abi::Mode::Timed)
      timeRegions();
    insertMarks();
  }

private:
  using Edge = std::pair<BasicBlock *, BasicBlock *>;

  unsigned numberOf(const SourceLoop *loop) const {
    while (loop && !numbers.contains(loop))
      loop = loop->parent;
    return numbers.lookup(loop);
  }

  unsigned numberOf(Region region) const {
    while (region && !numbers.contains(region))
      region = regions.around(*region);
    return numbers.lookup(region);
  }

  /// The number of the innermost loop or region around the instruction. Scopes
  /// are numbered in source order, so of two that nest, the inner has the
  /// higher number.
  unsigned scopeOf(const Instruction &instruction) const {
    return std::max(numberOf(loops.around(instruction)),
                    numberOf(regions.around(instruction)));
  }

  void addScope(const void *identity, Scope scope) {
    if (scopes.size() < MaxScopes) {
      scopes.push_back(scope);
      numbers[identity] = scopes.size();
    } else if (!std::exchange(tooManyScopes, true)) {
      warn("only the first " + Twine(MaxScopes) + " loops and regions of " +
           function.getName() + " are measured");
    }
  }

  void addLoop(const SourceLoop &loop) {
    addScope(&loop, {std::max(numberOf(loop.parent),
                              numberOf(regions.around(loop.header->front()))),
                     abi::FrameKind::Loop, loop.place, loop.start});
  }

  void numberScopes() {
    ArrayRef<SourceLoop> pending = loops.all();
    for (BasicBlock &block : function) {
      while (!pending.empty() && pending.front().header == &block) {
        addLoop(pending.front());
        pending = pending.drop_front();
      }
      for (Instruction &instruction : block)
        if (const StringRef name = Regions::nameBegunBy(instruction);
            !name.empty() && instruction.getDebugLoc())
          addScope(cast<CallBase>(&instruction),
                   {scopeOf(instruction), abi::FrameKind::Region, name,
                    instruction.getDebugLoc()});
    }
  }

  Mark mark(abi::Count count, unsigned scope) const {
    DISubprogram *subprogram = function.getSubprogram();
    // The mark at the entry gets line 0. With a real line, a debugger would
    // stop there, before the arguments have been stored.
    if (scope == 0)
      return {count, DILocation::get(function.getContext(), 0, 0, subprogram)};
    return {count, inScope(scopes[scope - 1].start, scope)};
  }

  void insertMarks() {
    // Edges are split last, since the analyses know the blocks as they were.
    MapVector<Edge, SmallVector<Mark, 1>> onEdges;
    for (const SourceLoop &loop : loops.all()) {
      if (const unsigned scope = numbers.lookup(&loop)) {
        for (const Edge &edge : loop.entries)
          onEdges[edge].push_back(mark(abi::Count::Calls, scope));
        insertMark(loop.body->getFirstInsertionPt(),
                   mark(abi::Count::Iterations, scope));
        markComputedEntries(loop, mark(abi::Count::Calls, scope));
      }
    }
    for (Instruction &instruction : instructions(function)) {
      if (const unsigned scope = numbers.lookup(&instruction))
        insertMark(instruction.getIterator(), mark(abi::Count::Calls, scope));
      else if (const auto edge = resumption(instruction))
        onEdges[*edge].push_back(mark(abi::Count::Calls, 0));
    }
    insertMark(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(),
               mark(abi::Count::Calls, 0));

    for (const auto &[edge, marks] : onEdges) {
      auto [from, to] = edge;
      if (!from->getSingleSuccessor())
        from = SplitBlockPredecessors(to, from, ".mark");
      for (const Mark &mark : marks)
        insertMark(from->getTerminator()->getIterator(), mark);
    }
  }

  void timeRegions() {
    DenseMap<Region, AllocaInst *> clocks;
    BasicBlock &entry = function.getEntryBlock();
    for (Instruction &instruction : instructions(function)) {
      const unsigned scope = numbers.lookup(&instruction);
      if (!scope)
        continue;
      IRBuilder<> builder(&instruction);
      builder.SetCurrentDebugLocation(mark(abi::Count::Calls, scope).location);
      Value *clock = startClock(builder);
      builder.CreateStore(clock, clocks[cast<CallBase>(&instruction)] =
                                     IRBuilder<>(&entry, entry.begin())
                                         .CreateAlloca(clock->getType()));
    }
    for (Instruction &instruction : instructions(function)) {
      AllocaInst *clock = clocks.lookup(regions.around(instruction));
      if (clock && Regions::isEnd(instruction)) {
        IRBuilder<> builder(&instruction);
        stopClock(builder,
                  builder.CreateLoad(clock->getAllocatedType(), clock));
      }
    }
  }

  /// The edge that a coroutine takes when it is resumed, which counts as a
  /// call.
  static std::optional<Edge> resumption(Instruction &instruction) {
    auto *choice = dyn_cast<SwitchInst>(&instruction);
    const auto *suspend =
        choice ? dyn_cast<IntrinsicInst>(choice->getCondition()) : nullptr;
    if (suspend && suspend->getIntrinsicID() == Intrinsic::coro_suspend)
      for (const auto &outcome : choice->cases())
        if (outcome.getCaseValue()->isZero())
          return Edge{choice->getParent(), outcome.getCaseSuccessor()};
    return std::nullopt;
  }

  Function &function;
  const SourceLoops loops;
  const Regions regions;
  SmallVector<Scope> scopes;
  DenseMap<const void *, unsigned> numbers; ///< Of loops and regions.
  bool tooManyScopes = false;
};

/// Resuming or destroying a coroutine is an intrinsic that becomes a call.
bool callsFunction(const CallBase &call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  return !isa<IntrinsicInst>(call) || id == Intrinsic::coro_resume ||
         id == Intrinsic::coro_destroy;
}

/// Forbids the optimizations that would lose the source context of a call:
/// inlining without an `inlinedAt` chain, turning tail calls into loops, and
/// merging calls from different places.
void protectChains(Function &function) {
  function.removeFnAttr("no-inline-line-tables");
  suspendTailCalls(function);
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction);
        call && callsFunction(*call))
      call->setCannotMerge();
}

/// Warns of the reason if the module cannot be instrumented.
bool canInstrument(Module &module) {
  if (all_of(module,
             [](const Function &function) { return function.isDeclaration(); }))
    return false;
  const std::string reason = obstacleToMeasuring(module);
  if (!reason.empty())
    warn(module.getSourceFileName() + " is not measured: " + reason);
  return reason.empty();
}

} // namespace

std::string obstacleToMeasuring(const Module &module) {
  if (!Target::of(module))
    return std::string("the target is not ") + Target::Supported;
  if (!module.getNamedMetadata("llvm.dbg.cu"))
    return "it has no line tables; add -gline-tables-only "
           "-fdebug-info-for-profiling, or use bough-cc";
  return "";
}

PreservedAnalyses MarkPass::run(Module &module,
                                ModuleAnalysisManager &analyses) {
  if (stageOf(module) != Stage::Untouched)
    return PreservedAnalyses::all();

  const bool instrument = canInstrument(module);
  if (instrument) {
    setStage(module, Stage::Marked);
    anchorMappedFiles(module);
    keepReplacedAllocators(module);
    addEffects(module, analyses, MemoryEffects::inaccessibleMemOnly());
    noticeOwnAllocator(module);
  }
  Selection selection(module);
  const FaultHandlers faultHandlers(module);
  SmallVector<Share> lines;
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (selection.select(function) && instrument) {
      Marker(function).run(mode);
      faultHandlers.mark(function);
      if (mode == abi::Mode::Lines)
        for (const Mark &mark : markLines(function))
          lines.push_back({mark});
    }
    if (instrument) {
      adoptVirtualBases(function);
      protectChains(function);
      if (mode == abi::Mode::Sharing)
        forbidSpeculation(function);
    }
    Regions::removeCalls(function);
  }
  if (instrument && mode == abi::Mode::Lines)
    addCounter(module, lines);
  spareHost(module);
  return PreservedAnalyses::none();
}

} // namespace bough
