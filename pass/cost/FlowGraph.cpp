#include "pass/cost/FlowGraph.h"

#include "pass/Marks.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace bough {
namespace {

/// A split edge costs a jump as well as its counter.
constexpr double SplitPenalty = 1.3;

/// The last instruction before the terminator that a call could not be moved
/// past, if any.
const Instruction *lastEffect(const BasicBlock &block) {
  for (const Instruction &instruction : drop_begin(reverse(block)))
    if (instruction.mayHaveSideEffects() && !isa<AssumeInst>(instruction) &&
        !instruction.isLifetimeStartOrEnd())
      return &instruction;
  return nullptr;
}

/// If `block` may end in a tail call, returns the blocks that follow that.
std::optional<SmallSetVector<const BasicBlock *, 4>>
pathAfterTailCall(const BasicBlock &block) {
  const Instruction *last = lastEffect(block);
  if (!block.getTerminatingMustTailCall() &&
      (!isa_and_nonnull<CallInst>(last) || isa<IntrinsicInst>(last)))
    return std::nullopt;
  SmallSetVector<const BasicBlock *, 4> path;
  for (const BasicBlock *next = &block;
       !isa<ReturnInst>(next->getTerminator());) {
    next = next->getSingleSuccessor();
    if (!next || lastEffect(*next) || !path.insert(next))
      return std::nullopt;
  }
  return path;
}

/// A call may throw, jump away, end the process or return twice.
bool mayLeave(const Instruction &instruction) {
  return isa<CallBase>(instruction) &&
         !isGuaranteedToTransferExecutionToSuccessor(&instruction);
}

} // namespace

double FlowGraph::Arc::price() const {
  if (counter)
    return -1;
  if (!place)
    return std::numeric_limits<double>::infinity();
  return target ? SplitPenalty * frequency : frequency;
}

FlowGraph::FlowGraph(Function &function, FunctionAnalysisManager &analyses)
    : function(function) {
  for (BasicBlock *block : ReversePostOrderTraversal(&function)) {
    ids[block] = blocksById.size();
    blocksById.push_back(block);
    for (const Instruction &instruction : *block)
      if (const auto increment = asIncrement(instruction))
        ++incrementsByCounter[increment->counter];
    if (const auto path = pathAfterTailCall(*block)) {
      tailCallers.insert(block);
      afterTailCalls.insert(path->begin(), path->end());
    }
  }
  nodeCount = blocksById.size();
  arcs.resize(nodeCount);
  edges.resize(nodeCount);

  const auto &frequencies =
      analyses.getResult<BlockFrequencyAnalysis>(function);
  const auto &branches =
      analyses.getResult<BranchProbabilityAnalysis>(function);
  const auto frequencyOf = [&](BlockId id) -> double {
    return frequencies.getBlockFreq(blocksById[id]).getFrequency();
  };
  constexpr BlockId Entry = 1;
  arcs[Outside] = {Outside, Entry};
  edges[Outside].push_back({Entry, Outside, frequencyOf(Entry)});
  for (BlockId id = Entry; id < blocksById.size(); ++id)
    addEdges(id, addBody(id, frequencyOf(id)), frequencyOf(id), branches);
}

FlowId FlowGraph::addArc(Arc arc) {
  arcs.push_back(arc);
  return arcs.size() - 1;
}

/// Adds the arcs inside a block, and returns the node at its end.
unsigned FlowGraph::addBody(BlockId id, double frequency) {
  BasicBlock &block = *blocksById[id];
  Instruction *terminator = block.getTerminator();
  bool interrupted = false;
  std::optional<unsigned> beforeCalls, afterCalls;
  for (const Instruction &instruction : block) {
    if (mayLeave(instruction)) {
      interrupted = true;
      afterCalls.reset();
    } else if (const auto increment = asIncrement(instruction);
               increment && incrementsByCounter[increment->counter] == 1 &&
               isa<ConstantInt>(increment->amount) &&
               cast<ConstantInt>(increment->amount)->isOne()) {
      (interrupted ? afterCalls : beforeCalls) = increment->counter;
    }
  }

  const unsigned middle = nodeCount++;
  Instruction *first = block.isEntryBlock()
                           ? &*block.getFirstNonPHIOrDbgOrAlloca()
                           : &*block.getFirstInsertionPt();
  arcs[id] = {.from = id,
              .to = middle,
              .place = afterTailCalls.contains(&block) ? nullptr : first,
              .frequency = frequency,
              .counter = beforeCalls};
  // An exception comes from outside as far as the flow is concerned.
  if (block.isEHPad())
    addArc({Outside, id});
  if (!interrupted || tailCallers.contains(&block) || succ_empty(&block))
    return middle;

  addArc({middle, Outside});
  if (isa<CallBase>(terminator))
    return middle;
  const unsigned end = nodeCount++;
  addArc({middle, end, terminator, nullptr, frequency, afterCalls});
  return end;
}

void FlowGraph::addEdges(BlockId id, unsigned end, double frequency,
                         const BranchProbabilityInfo &branches) {
  BasicBlock &block = *blocksById[id];
  Instruction *terminator = block.getTerminator();
  if (succ_empty(&block))
    edges[id].push_back({Outside, addArc({end, Outside}), frequency});

  // This is linear in the size of a `switch`, unlike asking for each target.
  MapVector<BasicBlock *, double> targets;
  for (const auto [index, target] : enumerate(successors(&block)))
    if (!target->isEHPad())
      targets[target] +=
          frequency *
          branches.getEdgeProbability(&block, index).getNumerator() /
          BranchProbability::getDenominator();
  const bool canCount = isa<BranchInst, SwitchInst, InvokeInst>(terminator) &&
                        !tailCallers.contains(&block) &&
                        !afterTailCalls.contains(&block);
  for (const auto &[target, taken] : targets) {
    Arc arc{.from = end, .to = ids[target], .frequency = taken};
    if (canCount) {
      arc.place = terminator;
      arc.target = block.getUniqueSuccessor() ? nullptr : target;
    }
    edges[id].push_back({ids[target], addArc(arc), taken});
  }
}

/// Tells for each arc whether it is in the tree.
std::vector<bool> FlowGraph::spanningTree() const {
  auto order = to_vector(seq<FlowId>(0, arcs.size()));
  stable_sort(order, [&](FlowId left, FlowId right) {
    return arcs[left].price() > arcs[right].price();
  });
  IntEqClasses parts(nodeCount);
  std::vector<bool> inTree(arcs.size());
  for (const FlowId flow : order) {
    const Arc &arc = arcs[flow];
    inTree[flow] = parts.findLeader(arc.from) != parts.findLeader(arc.to);
    parts.join(arc.from, arc.to);
  }
  return inTree;
}

/// Returns the counter for an arc, and inserts its increment if there is none
/// yet. An arc that cannot be counted gets no counter, and its flow is then
/// taken for that of other edges. This happens only if several `asm goto` or
/// `indirectbr` have targets in common.
std::optional<unsigned> FlowGraph::counterOf(const Arc &arc) {
  if (arc.counter || !arc.place)
    return arc.counter;
  Instruction *place = arc.place;
  if (arc.target)
    place = SplitBlockPredecessors(arc.target, place->getParent(), ".cost")
                ->getTerminator();
  const unsigned counter = addCounter(*function.getParent(), {});
  IRBuilder<> builder(place);
  insertIncrement(builder, {counter, builder.getInt64(1)});
  return counter;
}

std::vector<Derivation> FlowGraph::count(ArrayRef<FlowId> wanted) {
  const std::vector<bool> inTree = spanningTree();
  std::vector<SmallVector<FlowId, 4>> arcsAt(nodeCount);
  for (const auto [flow, arc] : enumerate(arcs)) {
    arcsAt[arc.from].push_back(flow);
    arcsAt[arc.to].push_back(flow);
  }
  std::vector<bool> needed(arcs.size());
  for (const FlowId flow : wanted)
    needed[flow] = true;

  // The arc by which the tree reaches a node follows from the node's others.
  std::vector<Derivation> derivations;
  std::vector<std::pair<unsigned, std::optional<FlowId>>> pending{
      {Outside, {}}};
  while (!pending.empty()) {
    const auto [node, reachedBy] = pending.back();
    pending.pop_back();
    Derivation *derivation = nullptr;
    if (reachedBy && needed[*reachedBy])
      derivation = &derivations.emplace_back(Derivation{*reachedBy});
    for (const FlowId flow : arcsAt[node]) {
      if (flow == reachedBy)
        continue;
      const Arc &arc = arcs[flow];
      if (inTree[flow])
        pending.emplace_back(arc.from == node ? arc.to : arc.from, flow);
      if (!derivation)
        continue;
      needed[flow] = true;
      const bool alongside = (arc.to == node) == (arcs[*reachedBy].to == node);
      (alongside ? derivation->subtracted : derivation->added).push_back(flow);
    }
  }
  for (FlowId flow = 0; flow < arcs.size(); ++flow)
    if (needed[flow] && !inTree[flow])
      derivations.push_back({flow, counterOf(arcs[flow])});
  std::reverse(derivations.begin(), derivations.end());
  return derivations;
}

} // namespace bough
