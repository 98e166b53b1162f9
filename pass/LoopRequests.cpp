#include "pass/LoopRequests.h"

#include "pass/Marks.h"
#include "pass/cost/MoveMarks.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace bough {
namespace {

constexpr StringRef Requests[] = {
    "llvm.loop.vectorize.", "llvm.loop.interleave.", "llvm.loop.distribute.",
    "llvm.loop.unroll.", "llvm.loop.unroll_and_jam."};

bool isRequest(const MDOperand &operand) {
  const auto *option = dyn_cast_or_null<MDTuple>(operand);
  const auto *name = option && option->getNumOperands()
                         ? dyn_cast_or_null<MDString>(option->getOperand(0))
                         : nullptr;
  return name && !name->getString().ends_with(".disable") &&
         any_of(Requests, [&](StringRef prefix) {
           return name->getString().starts_with(prefix);
         });
}

bool countsInMemory(const BasicBlock *block) {
  return any_of(*block, [](const Instruction &instruction) {
    return asIncrement(instruction) ||
           (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction));
  });
}

} // namespace

bool hasLoopRequests(const Function &function) {
  return any_of(function, [](const BasicBlock &block) {
    const MDNode *loop =
        block.getTerminator()->getMetadata(LLVMContext::MD_loop);
    return loop && any_of(loop->operands(), isRequest);
  });
}

PreservedAnalyses
ServeLoopRequestsPass::run(Function &function,
                           FunctionAnalysisManager &analyses) {
  return hasLoopRequests(function) ? MoveMarksPass().run(function, analyses)
                                   : PreservedAnalyses::all();
}

void withdrawLoopRequests(Function &function) {
  if (!hasLoopRequests(function))
    return;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    const MDNode *options = loop->getLoopID();
    if (!options || none_of(loop->blocks(), countsInMemory))
      continue;
    // The first operand of a loop's identity is that node itself.
    SmallVector<Metadata *> kept{nullptr};
    for (const MDOperand &option : drop_begin(options->operands()))
      if (!isRequest(option))
        kept.push_back(option);
    MDNode *identity = MDNode::getDistinct(function.getContext(), kept);
    identity->replaceOperandWith(0, identity);
    loop->setLoopID(identity);
  }
}

} // namespace bough
