#include "pass/plain/Weights.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace bough {
namespace {

using Edge = std::pair<BasicBlock *, BasicBlock *>;

/// Works out the counts that follow from the known ones, since as much leaves a
/// block as enters it.
class Conservation {
public:
  Conservation(Function &function, Weights::BlockCounts known)
      : blocks(std::move(known)) {
    for (BasicBlock &block : function)
      pending.insert(&block);
    while (!pending.empty()) {
      BasicBlock *block = pending.pop_back_val();
      SmallSetVector<Edge, 4> in, out;
      for (BasicBlock *from : predecessors(block))
        in.insert({from, block});
      for (BasicBlock *to : successors(block))
        out.insert({block, to});
      balance(block, in.getArrayRef());
      balance(block, out.getArrayRef());
    }
  }

  Weights::BlockCounts blocks;
  DenseMap<Edge, uint64_t> edges;

private:
  void balance(BasicBlock *block, ArrayRef<Edge> side) {
    uint64_t sum = 0;
    SmallVector<Edge> unknown;
    for (const Edge &edge : side) {
      if (const auto found = edges.find(edge); found != edges.end())
        sum += found->second;
      else
        unknown.push_back(edge);
    }
    const auto own = blocks.find(block);
    if (own == blocks.end()) {
      if (!side.empty() && unknown.empty()) {
        blocks[block] = sum;
        pending.insert(block);
      }
      return;
    }
    // The known counts are rounded, so they need not add up.
    const uint64_t rest = own->second - std::min(own->second, sum);
    if (unknown.size() > 1 && rest > 0)
      return;
    for (const Edge &edge : unknown) {
      edges[edge] = rest;
      pending.insert(edge.first);
      pending.insert(edge.second);
    }
  }

  SetVector<BasicBlock *> pending;
};

/// The instructions that bitcode keeps as they are, in their order.
SmallVector<Instruction *> codeOf(Module &module) {
  SmallVector<Instruction *> code;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (!isa<DbgInfoIntrinsic>(instruction))
        code.push_back(&instruction);
  return code;
}

/// `node` holds only strings and integers.
MDNode *translate(const MDNode &node, LLVMContext &context) {
  SmallVector<Metadata *> operands;
  for (const MDOperand &operand : node.operands()) {
    if (const auto *text = dyn_cast<MDString>(operand))
      operands.push_back(MDString::get(context, text->getString()));
    else
      operands.push_back(ConstantAsMetadata::get(ConstantInt::get(
          context, mdconst::extract<ConstantInt>(operand)->getValue())));
  }
  return MDNode::get(context, operands);
}

void setWeights(Instruction &instruction, ArrayRef<uint64_t> counts) {
  const uint64_t scale =
      *std::max_element(counts.begin(), counts.end()) / UINT32_MAX + 1;
  SmallVector<uint32_t> weights;
  for (const uint64_t count : counts)
    weights.push_back(count / scale);
  instruction.setMetadata(
      LLVMContext::MD_prof,
      MDBuilder(instruction.getContext()).createBranchWeights(weights));
}

} // namespace

/// Each instruction gets a lexical block of its own. Inlining keeps that, and
/// it changes neither the line nor the discriminator.
Weights::Weights(Module &original, Module &copy) : original(original) {
  for (const auto [origin, copied] : zip(codeOf(original), codeOf(copy))) {
    const DILocation *location = copied->getDebugLoc();
    if (!location)
      continue;
    DILocalScope *scope = DILexicalBlock::getDistinct(
        copy.getContext(), location->getScope(), location->getFile(),
        location->getLine(), location->getColumn());
    origins[scope] = origin;
    copied->setDebugLoc(DILocation::get(copy.getContext(), location->getLine(),
                                        location->getColumn(), scope,
                                        location->getInlinedAt()));
  }
}

Instruction *Weights::originOf(const Instruction &copied) const {
  const DILocation *location = copied.getDebugLoc();
  return location && !isa<PHINode>(copied)
             ? origins.lookup(
                   location->getScope()->getNonLexicalBlockFileScope())
             : nullptr;
}

void Weights::read(Module &copy) {
  if (Metadata *node = copy.getProfileSummary(/*IsCS=*/false))
    summary.reset(ProfileSummary::getFromMD(node));
  for (Function &function : copy)
    if (!function.isDeclaration() && function.getEntryCount())
      read(function);
}

void Weights::read(Function &copy) {
  const DominatorTree dominators(copy);
  const LoopInfo loops(dominators);
  const BranchProbabilityInfo probabilities(copy, loops);
  const BlockFrequencyInfo frequencies(copy, probabilities, loops);

  // An instance is the function's own body, or one that was inlined into it.
  MapVector<std::pair<Function *, const DILocation *>, BlockCounts> instances;
  for (BasicBlock &block : copy) {
    const uint64_t count = frequencies.getBlockProfileCount(&block).value_or(0);
    for (Instruction &instruction : block) {
      Instruction *origin = originOf(instruction);
      if (!origin)
        continue;
      // An instruction may have sunk to a block that runs less often. One that
      // was hoisted has lost its location.
      uint64_t &most = instances[{origin->getFunction(),
                                  instruction.getDebugLoc().getInlinedAt()}]
                                [origin->getParent()];
      most = std::max(most, count);
      readValues(instruction, *origin, count);
    }
  }
  if (Function *own = original.getFunction(copy.getName());
      own && !own->isDeclaration()) {
    instances[{own, nullptr}][&own->getEntryBlock()] =
        copy.getEntryCount()->getCount();
    imports[own] = copy.getImportGUIDs();
  }
  for (auto &[instance, known] : instances)
    addInstance(*instance.first, std::move(known));
}

void Weights::readValues(const Instruction &copied, Instruction &origin,
                         uint64_t count) {
  const MDNode *node = copied.getMetadata(LLVMContext::MD_prof);
  const auto *call = dyn_cast<CallBase>(&copied);
  const auto *own = dyn_cast<CallBase>(&origin);
  if (!node || !call || !own || !node->getOperand(0).equalsStr("VP") ||
      call->isIndirectCall() != own->isIndirectCall())
    return;
  if (Values &hottest = values[&origin]; count >= hottest.count)
    hottest = {translate(*node, original.getContext()), count};
}

void Weights::addInstance(Function &function, BlockCounts known) {
  const Conservation flow(function, std::move(known));
  for (const auto &[block, total] : flow.blocks) {
    blocks[block] += total;
    Instruction *branch = block->getTerminator();
    if (!isa<BranchInst, SwitchInst, IndirectBrInst>(branch) ||
        branch->getNumSuccessors() < 2 ||
        any_of(successors(block), [&, from = block](BasicBlock *to) {
          return !flow.edges.contains({from, to});
        }))
      continue;
    SmallDenseMap<BasicBlock *, unsigned> ways;
    for (BasicBlock *to : successors(block))
      ++ways[to];
    auto &counts = branches[branch];
    counts.resize(branch->getNumSuccessors());
    for (const auto [sum, to] : zip(counts, successors(block)))
      sum += flow.edges.lookup({block, to}) / ways[to];
  }
}

/// With a sampled profile, LLVM takes a call that has no count for cold.
void Weights::applyToCalls(BasicBlock &block, uint64_t count) const {
  for (Instruction &instruction : block)
    if (isa<CallBase>(instruction) &&
        !isa<IntrinsicInst, CallBrInst>(instruction))
      setWeights(instruction, count);
}

void Weights::apply() const {
  if (!summary)
    return;
  original.setProfileSummary(summary->getMD(original.getContext()),
                             summary->getKind());
  for (const auto &[block, count] : blocks) {
    if (block->isEntryBlock()) {
      const auto imported = imports.lookup(block->getParent());
      block->getParent()->setEntryCount(count, Function::PCT_Real, &imported);
    }
    if (summary->getKind() == ProfileSummary::PSK_Sample)
      applyToCalls(*block, count);
  }
  for (const auto &[branch, counts] : branches)
    if (any_of(counts, [](uint64_t count) { return count > 0; }))
      setWeights(*branch, counts);
  for (const auto &[call, hottest] : values)
    call->setMetadata(LLVMContext::MD_prof, hottest.node);
}

} // namespace bough
