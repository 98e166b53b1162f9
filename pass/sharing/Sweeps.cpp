#include "pass/sharing/Sweeps.h"

#include "pass/Compat.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace bough {
namespace {

/// A shorter sweep keeps its checks in the loop. It may share its cache line
/// falsely, and only those checks count the accesses that would show that.
constexpr uint64_t FewestBytes = abi::sharing::CacheLineBytes;
/// A loop with more checks is left alone, as each pair may need a test for
/// overlap.
constexpr size_t MostChecks = 96;

/// Accesses of one kind, line and context, which move on by `step` bytes in
/// each iteration.
struct Sweep {
  struct Member {
    SharingCheck *check;
    int64_t begin, end; ///< In the first iteration, from `base`.
  };

  const SCEV *base;
  int64_t step, begin, end;
  SmallVector<Member, 2> members;
  Value *address = nullptr, *bytes = nullptr; ///< Of all iterations.

  const SharingCheck &first() const { return *members.front().check; }
  bool writes() const { return first().event.kind == MemoryEvent::Write; }
  bool leavesGaps() const { return end - begin < std::abs(step); }
};

/// Whether the loop runs to its end, and no other thread's work can be ordered
/// between two of its accesses.
bool isUninterrupted(const Loop &loop) {
  return all_of(loop.blocks(), [](const BasicBlock *block) {
    return none_of(*block, [](const Instruction &instruction) {
      const auto *call = dyn_cast<CallBase>(&instruction);
      return instruction.isAtomic() || instruction.isVolatile() ||
             !isGuaranteedToTransferExecutionToSuccessor(&instruction) ||
             (call && !isa<IntrinsicInst>(call) &&
              !call->onlyAccessesInaccessibleMemory() &&
              !call->onlyWritesMemory());
    });
  });
}

class Sweeper {
public:
  Sweeper(Loop &loop, FunctionAnalysisManager &analyses)
      : loop(loop), function(*loop.getHeader()->getParent()),
        evolution(analyses.getResult<ScalarEvolutionAnalysis>(function)),
        dominators(analyses.getResult<DominatorTreeAnalysis>(function)),
        loops(analyses.getResult<LoopAnalysis>(function)),
        aliases(analyses.getResult<AAManager>(function)),
        expander(makeExpander<SCEVExpander>(evolution, *function.getParent(),
                                            "sweep")) {}

  /// `checks` are the loop's. Returns those that are to run before it.
  SmallVector<SharingCheck> run(ArrayRef<SharingCheck *> checks) {
    if (checks.size() > MostChecks || !loop.getExitingBlock() ||
        loop.getExitingBlock() != loop.getLoopLatch() ||
        !isUninterrupted(loop) ||
        (!loop.getLoopPreheader() &&
         !InsertPreheaderForLoop(&loop, &dominators, &loops, nullptr, false)))
      return {};
    before = loop.getLoopPreheader()->getTerminator();
    const SCEV *repeats = evolution.getBackedgeTakenCount(&loop);
    if (isa<SCEVCouldNotCompute>(repeats) ||
        !expander.isSafeToExpandAt(repeats, before))
      return {};

    findSweeps(checks);
    while (dropUnsafeSweep())
      continue;
    return sweeps.empty() ? SmallVector<SharingCheck>() : emit(repeats);
  }

private:
  /// The sweep of `check` alone, if its address moves evenly.
  std::optional<Sweep> asSweep(SharingCheck &check) const {
    const Instruction &access = *check.event.instruction;
    if (!isa<LoadInst, StoreInst>(access) ||
        !dominators.dominates(access.getParent(), loop.getLoopLatch()))
      return std::nullopt;
    const auto *address =
        dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(check.event.address));
    if (!address || address->getLoop() != &loop || !address->isAffine() ||
        !expander.isSafeToExpandAt(address->getStart(), before))
      return std::nullopt;
    const auto *step = dyn_cast<SCEVConstant>(address->getOperand(1));
    if (!step || !step->getAPInt().isSignedIntN(32))
      return std::nullopt;
    const int64_t bytes = cast<ConstantInt>(check.event.bytes)->getSExtValue();
    return Sweep{address->getStart(),
                 step->getAPInt().getSExtValue(),
                 0,
                 bytes,
                 {{&check, 0, bytes}}};
  }

  /// How far `sweep` is ahead of `other`, if they move together.
  std::optional<int64_t> distance(const Sweep &sweep,
                                  const Sweep &other) const {
    const auto *bytes =
        dyn_cast<SCEVConstant>(evolution.getMinusSCEV(sweep.base, other.base));
    if (sweep.step != other.step || !bytes ||
        !bytes->getAPInt().isSignedIntN(32))
      return std::nullopt;
    return bytes->getAPInt().getSExtValue();
  }

  /// Adds `other` to `sweep`, if the two touch.
  bool absorb(Sweep &sweep, const Sweep &other) const {
    if (sweep.writes() != other.writes() ||
        sweep.first().line != other.first().line ||
        sweep.first().slot != other.first().slot)
      return false;
    const auto shift = distance(other, sweep);
    if (!shift || other.begin + *shift > sweep.end ||
        other.end + *shift < sweep.begin)
      return false;
    sweep.begin = std::min(sweep.begin, other.begin + *shift);
    sweep.end = std::max(sweep.end, other.end + *shift);
    for (const auto &[check, begin, end] : other.members)
      sweep.members.push_back({check, begin + *shift, end + *shift});
    return true;
  }

  void findSweeps(ArrayRef<SharingCheck *> checks) {
    for (SharingCheck *check : checks) {
      if (auto sweep = asSweep(*check)) {
        erase_if(sweeps,
                 [&](const Sweep &known) { return absorb(*sweep, known); });
        sweeps.push_back(std::move(*sweep));
      } else {
        others.push_back(check);
      }
    }
  }

  /// Whether the order of two accesses cannot matter, wherever they fall.
  bool commute(const SharingCheck &left, const SharingCheck &right) const {
    // Traffic is charged to the first context that reads a byte, so reads may
    // trade places only within one context.
    if (left.event.kind == MemoryEvent::Read &&
        right.event.kind == MemoryEvent::Read && left.slot == right.slot)
      return true;
    const auto anywhere = [](const MemoryEvent &event) {
      // Scopes of `restrict` may hold within one iteration only.
      AAMDNodes types;
      if (isa<LoadInst, StoreInst>(event.instruction))
        types.TBAA = event.instruction->getAAMetadata().TBAA;
      return MemoryLocation::getBeforeOrAfter(event.address, types);
    };
    return aliases.isNoAlias(anywhere(left.event), anywhere(right.event));
  }

  bool commutesWith(const Sweep &sweep, const SharingCheck &other) const {
    return all_of(sweep.members, [&](const Sweep::Member &member) {
      return commute(*member.check, other);
    });
  }

  /// Whether no byte is read after it has been written, as in `a[i] += x`.
  bool readsFirst(const Sweep &read, const Sweep &write) const {
    const auto shift = distance(read, write);
    if (read.writes() || !write.writes() || !shift)
      return false;
    // Later iterations have to read beyond all that this one writes.
    if (read.step > 0 ? read.begin + *shift + read.step < write.end
                      : read.end + *shift + read.step > write.begin)
      return false;
    return all_of(read.members, [&](const Sweep::Member &load) {
      return all_of(write.members, [&](const Sweep::Member &store) {
        return load.end + *shift <= store.begin ||
               store.end <= load.begin + *shift ||
               dominators.dominates(load.check->event.instruction,
                                    store.check->event.instruction);
      });
    });
  }

  /// Whether one check can stand for both.
  bool updates(const Sweep &read, const Sweep &write) const {
    return readsFirst(read, write) && read.first().line == write.first().line &&
           read.first().slot == write.first().slot &&
           read.begin + *distance(read, write) == write.begin &&
           read.end - read.begin == write.end - write.begin;
  }

  bool dropUnsafeSweep() {
    auto *unsafe = find_if(sweeps, [&](const Sweep &sweep) {
      return sweep.leavesGaps() || any_of(others, [&](SharingCheck *other) {
               return !commutesWith(sweep, *other);
             });
    });
    if (unsafe == sweeps.end())
      return false;
    for (const Sweep::Member &member : unsafe->members)
      others.push_back(member.check);
    sweeps.erase(unsafe);
    return true;
  }

  bool needsTest(const Sweep &left, const Sweep &right) const {
    return !readsFirst(left, right) && !readsFirst(right, left) &&
           any_of(right.members, [&](const Sweep::Member &member) {
             return !commutesWith(left, *member.check);
           });
  }

  SmallVector<SharingCheck> emit(const SCEV *backedges) {
    IRBuilder<> builder(before);
    Value *repeats = builder.CreateZExtOrTrunc(
        expander.expandCodeFor(backedges, nullptr, before),
        builder.getInt64Ty());
    for (Sweep &sweep : sweeps) {
      Value *moved =
          builder.CreateMul(repeats, builder.getInt64(std::abs(sweep.step)));
      Value *start = builder.getInt64(sweep.begin);
      sweep.address = builder.CreatePtrAdd(
          expander.expandCodeFor(sweep.base, nullptr, before),
          sweep.step < 0 ? builder.CreateSub(start, moved) : start);
      sweep.bytes =
          builder.CreateAdd(moved, builder.getInt64(sweep.end - sweep.begin));
    }

    Value *early = builder.CreateICmpUGE(sweeps.front().bytes,
                                         builder.getInt64(FewestBytes));
    const auto precedes = [&](const Sweep &left, const Sweep &right) {
      return builder.CreateICmpULE(
          builder.CreatePtrAdd(left.address, left.bytes), right.address);
    };
    for (const auto &[index, left] : enumerate(sweeps))
      for (const Sweep &right : ArrayRef(sweeps).take_front(index))
        if (needsTest(left, right))
          early =
              builder.CreateAnd(early, builder.CreateOr(precedes(left, right),
                                                        precedes(right, left)));
    // The bounds of a loop that would overflow may be poison.
    early = builder.CreateFreeze(early);
    Value *late = builder.CreateNot(early);

    SmallVector<SharingCheck> added;
    for (const bool writes : {false, true}) {
      for (const Sweep &sweep : sweeps) {
        if (sweep.writes() != writes)
          continue;
        for (const Sweep::Member &member : sweep.members)
          member.check->condition = late;
        if (any_of(sweeps,
                   [&](const Sweep &other) { return updates(sweep, other); }))
          continue;
        SharingCheck &check = added.emplace_back(sweep.first());
        if (any_of(sweeps,
                   [&](const Sweep &other) { return updates(other, sweep); }))
          check.event.kind = MemoryEvent::Update;
        check.event.before = before;
        check.event.address = sweep.address;
        check.event.bytes = sweep.bytes;
        check.event.alignment = {};
        check.condition = early;
      }
    }
    return added;
  }

  Loop &loop;
  Function &function;
  ScalarEvolution &evolution;
  DominatorTree &dominators;
  LoopInfo &loops;
  AAResults &aliases;
  SCEVExpander expander;
  Instruction *before = nullptr;
  SmallVector<Sweep, 4> sweeps;
  SmallVector<SharingCheck *> others;
};

} // namespace

std::vector<SharingCheck> findSweeps(Function &function,
                                     MutableArrayRef<SharingCheck> checks,
                                     FunctionAnalysisManager &analyses) {
  analyses.invalidate(function, PreservedAnalyses::none());
  const auto &loops = analyses.getResult<LoopAnalysis>(function);
  MapVector<Loop *, SmallVector<SharingCheck *>> byLoop;
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  for (SharingCheck &check : checks) {
    Loop *loop = loops.getLoopFor(check.event.before->getParent());
    if (loop && loop->isInnermost())
      byLoop[loop].push_back(&check);
    if (loop && check.event.kind == MemoryEvent::Read)
      check.heat = !evolution.hasComputableLoopEvolution(
          evolution.getSCEV(check.event.address), loop);
  }

  std::vector<SharingCheck> sweeps;
  for (const auto &[loop, inside] : byLoop)
    append_range(sweeps, Sweeper(*loop, analyses).run(inside));
  analyses.invalidate(function, PreservedAnalyses::none());
  return sweeps;
}

} // namespace bough
