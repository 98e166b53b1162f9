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

  // Testing the phi at a label costs time whenever the label is reached, and an
  // interpreter has most of its labels inside its loop. In that case, count
  // every `goto` from outside as an entry, and let the few labels outside the
  // loop take that count back.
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
