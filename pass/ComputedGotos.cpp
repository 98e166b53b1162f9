#include "pass/ComputedGotos.h"

#include "llvm/IR/CFG.h"

using namespace llvm;

namespace bough {
namespace {

/// Returns a value in `block` that is `value` if control came from one of
/// `sources`, and false otherwise.
Value *ifComingFrom(BasicBlock &block, ArrayRef<BasicBlock *> sources,
                    Value *value) {
  IRBuilder<> builder(&block, block.begin());
  PHINode *choice = builder.CreatePHI(builder.getInt1Ty(), 2);
  for (BasicBlock *from : predecessors(&block))
    choice->addIncoming(
        is_contained(sources, from) ? value : builder.getFalse(), from);
  return choice;
}

} // namespace

void markComputedEntries(const SourceLoop &loop, Mark mark) {
  const ArrayRef<BasicBlock *> gotos = loop.computedEntries.getArrayRef();
  if (gotos.empty())
    return;
  BasicBlock *dispatch = gotos.front()->getSingleSuccessor();
  SmallSetVector<BasicBlock *, 8> inside, outside;
  for (BasicBlock *label : successors(dispatch))
    (loop.labels.contains(label) ? inside : outside).insert(label);

  // Only a label knows that it was the target, and asking costs it time. An
  // interpreter has most labels in its loop. So there each `goto` from outside
  // counts as an entry, and the few other labels take that back.
  if (outside.size() < inside.size()) {
    for (BasicBlock *from : gotos)
      insertMark(from->getTerminator()->getIterator(), mark);
    mark.undoes = true;
  }
  Value *fromOutside = ifComingFrom(
      *dispatch, gotos, ConstantInt::getTrue(dispatch->getContext()));
  for (BasicBlock *label : mark.undoes ? outside : inside) {
    mark.condition = ifComingFrom(*label, dispatch, fromOutside);
    insertMark(label->getFirstInsertionPt(), mark);
  }
}

} // namespace bough
