#include "pass/Flow.h"

#include "pass/Faults.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <map>

using namespace llvm;

namespace bough {
namespace {

/// How often a place runs: a weight for each of some unknowns, by their index.
using Sum = std::map<unsigned, int>;

/// Each term of a mark takes room in the descriptor.
constexpr size_t MostTermsOfMark = 4;
/// Longer sums are given up, which keeps planning linear.
constexpr size_t MostTerms = 32;
/// Frequencies are only guessed, and a split edge costs a jump.
constexpr double ElsewherePenalty = 1.1, SplitPenalty = 1.3;

void add(Sum &sum, const Sum &more, int weight) {
  for (const auto &[index, own] : more)
    if (!(sum[index] += weight * own))
      sum.erase(index);
}

/// The number of times that a place runs, where that cannot be derived from
/// earlier places. Examples are the entry, the head of a loop, an unlikely
/// edge, and the point after a call that may not return. An unknown gets a
/// counter only if some mark turns out to need it.
struct Unknown {
  /// Where it can be counted: before an instruction, or on the edge from that
  /// terminator to `target`. Null if it cannot.
  Instruction *place = nullptr;
  BasicBlock *target = nullptr;
  double cost = std::numeric_limits<double>::infinity();

  bool counted = false;
  SmallVector<Share> shares;
  /// Set once it can be expressed by other unknowns, and so needs no counter.
  std::optional<Sum> value;
};

/// Walks the blocks in reverse post-order, and keeps the number of times that
/// the current instruction runs as a `Sum` of unknowns, called the flow.
class Planner {
public:
  Planner(Function &function, FunctionAnalysisManager &analyses)
      : frequencies(analyses.getResult<BlockFrequencyAnalysis>(function)),
        branches(analyses.getResult<BranchProbabilityAnalysis>(function)),
        order(&function), ahead(order.begin(), order.end()),
        expectsFaults(recoversFromFaults(*function.getParent())) {}

  void visit(function_ref<std::optional<Mark>(const Instruction &)> markFor,
             function_ref<bool(const Instruction &)> isCounter) {
    for (BasicBlock *block : order) {
      Sum flow = enter(*block);
      for (Instruction &instruction : *block) {
        if (isCounter && isCounter(instruction)) {
          resolve(flow);
          flow = countHere(instruction, flow);
          unknowns.back().counted = true;
        }
        if (const auto mark = markFor(instruction))
          count(*mark, instruction, flow);
        if (instruction.isTerminator())
          leave(*block, flow);
        else if (!isGuaranteedToTransferExecutionToSuccessor(&instruction) ||
                 (expectsFaults && mayFault(instruction)))
          flow = unknownAt(*instruction.getNextNode());
      }
    }
  }

  std::vector<PlannedCounter> finish() {
    std::vector<PlannedCounter> counters;
    for (Unknown &unknown : unknowns) {
      if (unknown.shares.empty())
        continue;
      if (unknown.target)
        unknown.place =
            SplitBlockPredecessors(unknown.target, unknown.place->getParent(),
                                   ".count")
                ->getTerminator();
      counters.push_back({unknown.place, std::move(unknown.shares)});
    }
    return counters;
  }

private:
  double frequencyOf(const BasicBlock &block) const {
    return frequencies.getBlockFreq(&block).getFrequency();
  }

  Sum addUnknown(Unknown unknown) {
    unknowns.push_back(std::move(unknown));
    return {{unknowns.size() - 1, 1}};
  }

  Sum unknownAt(Instruction &place) {
    // Nothing may stand between a `musttail` call and its return.
    if (place.getParent()->getTerminatingMustTailCall())
      return addUnknown({});
    return addUnknown({&place, nullptr, frequencyOf(*place.getParent())});
  }

  Sum unknownOn(BasicBlock &from, BasicBlock &to) {
    if (to.getUniquePredecessor())
      return unknownAt(*to.getFirstInsertionPt());
    if (!isa<BranchInst, SwitchInst>(from.getTerminator()))
      return addUnknown({});
    const BlockFrequency taken = frequencies.getBlockFreq(&from) *
                                 branches.getEdgeProbability(&from, &to);
    return addUnknown(
        {from.getTerminator(), &to, SplitPenalty * taken.getFrequency()});
  }

  /// Replaces the unknowns that have been settled.
  void resolve(Sum &sum) {
    for (const auto &[index, weight] : std::exchange(sum, {})) {
      std::optional<Sum> &value = unknowns[index].value;
      if (value)
        resolve(*value);
      add(sum, value ? *value : Sum{{index, 1}}, weight);
    }
  }

  Sum enter(BasicBlock &block) {
    Sum flow = std::move(inflows[&block]);
    resolve(flow);
    const bool headsLoop = any_of(predecessors(&block), [&](BasicBlock *from) {
      return ahead.contains(from);
    });
    ahead.erase(&block);
    if (block.isEntryBlock() || headsLoop || flow.size() > MostTerms)
      return unknownAt(*block.getFirstInsertionPt());
    return flow;
  }

  void leave(BasicBlock &block, Sum flow) {
    const SmallSetVector<BasicBlock *, 4> targets(succ_begin(&block),
                                                  succ_end(&block));
    BasicBlock *likeliest = nullptr;
    if (!targets.empty() &&
        isGuaranteedToTransferExecutionToSuccessor(block.getTerminator()))
      likeliest = *std::ranges::max_element(
          targets, [&](BasicBlock *left, BasicBlock *right) {
            return branches.getEdgeProbability(&block, left) <
                   branches.getEdgeProbability(&block, right);
          });
    for (BasicBlock *target : targets) {
      if (target == likeliest)
        continue;
      const Sum taken = unknownOn(block, *target);
      add(inflows[target], taken, 1);
      add(flow, taken, -1);
    }
    if (likeliest)
      add(inflows[likeliest], flow, 1);
  }

  /// Expresses the count of `mark` in counters. Either each unknown in `flow`
  /// that has no counter gets one, or a single counter goes right here,
  /// whichever is expected to run less often.
  void count(const Mark &mark, Instruction &place, Sum &flow) {
    resolve(flow);
    double missing = 0;
    for (const auto &[index, weight] : flow)
      if (!unknowns[index].counted)
        missing += unknowns[index].cost;
    if (flow.size() > MostTermsOfMark ||
        (missing &&
         missing * ElsewherePenalty >= frequencyOf(*place.getParent())))
      flow = countHere(place, flow);
    for (const auto &[index, weight] : flow) {
      unknowns[index].counted = true;
      unknowns[index].shares.push_back({mark, weight});
    }
  }

  /// Adds an unknown that is counted at `place`, and returns it as the new
  /// flow. Since it equals `flow`, that equation can be solved for one other
  /// unknown, and we choose the one that would be dearest to count.
  Sum countHere(Instruction &place, const Sum &flow) {
    const Sum counter = addUnknown({&place});
    Unknown *dearest = nullptr;
    Sum value;
    for (const auto &[index, weight] : flow) {
      Unknown &unknown = unknowns[index];
      if (unknown.counted || std::abs(weight) != 1 ||
          (dearest && dearest->cost >= unknown.cost))
        continue;
      dearest = &unknown;
      value = {{index, 1}};
      add(value, counter, weight);
      add(value, flow, -weight);
    }
    if (dearest)
      dearest->value = std::move(value);
    return counter;
  }

  const BlockFrequencyInfo &frequencies;
  const BranchProbabilityInfo &branches;
  const ReversePostOrderTraversal<Function *> order;
  SmallPtrSet<BasicBlock *, 32> ahead; ///< Not yet visited.
  const bool expectsFaults;
  DenseMap<BasicBlock *, Sum> inflows;
  std::vector<Unknown> unknowns;
};

} // namespace

std::vector<PlannedCounter>
planCounters(Function &function, FunctionAnalysisManager &analyses,
             function_ref<std::optional<Mark>(const Instruction &)> markFor,
             function_ref<bool(const Instruction &)> isCounter) {
  Planner planner(function, analyses);
  planner.visit(markFor, isCounter);
  return planner.finish();
}

} // namespace bough
