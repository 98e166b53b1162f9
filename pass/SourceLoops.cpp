#include "pass/SourceLoops.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace bough {
namespace {

std::pair<unsigned, unsigned> pointOf(const DILocation *location) {
  if (!location)
    return {};
  return {location->getLine(), location->getColumn()};
}

/// All that a macro expands to has the macro's location. So the start itself
/// proves nothing, and a loop wholly inside a macro has an empty range.
bool inRange(const SourceLoop &loop, const DILocation *location) {
  return location && loop.end && pointOf(location) > pointOf(loop.start) &&
         pointOf(location) <= pointOf(loop.end) &&
         location->getFile() == loop.start->getFile() &&
         location->getFile() == loop.end->getFile();
}

/// Whether this is the block that Clang puts between a loop's condition and its
/// body, to leave through the cleanups of variables declared in the loop's
/// head.
bool leavesThroughCleanup(const BasicBlock &block, const BasicBlock *body) {
  const BasicBlock *next = block.getSingleSuccessor();
  return next && next != body;
}

} // namespace

SourceLoops::SourceLoops(Function &function) {
  MapVector<MDNode *, SmallVector<Instruction *, 2>> branchesByLoop;
  for (BasicBlock &block : function)
    if (MDNode *id = block.getTerminator()->getMetadata(LLVMContext::MD_loop))
      branchesByLoop[id].push_back(block.getTerminator());
  if (branchesByLoop.empty())
    return;

  for (BasicBlock &block : function) {
    position[&block] = layout.size();
    layout.push_back(&block);
  }
  dominators.recalculate(function);
  for (SmallVector<const BasicBlock *> pending{layout.front()};
       !pending.empty();)
    if (const BasicBlock *block = pending.pop_back_val();
        !block->isEHPad() && normalBlocks.insert(block).second)
      append_range(pending, successors(block));

  for (const auto &[id, branches] : branchesByLoop) {
    SourceLoop loop;
    for (const MDOperand &operand : id->operands())
      if (auto *location = dyn_cast_or_null<DILocation>(operand))
        (loop.start ? loop.end : loop.start) = location;
    if (!loop.start || !(loop.header = findHeader(branches)))
      continue;
    loop.first = position[loop.header];
    for (BasicBlock *latch : predecessors(loop.header))
      loop.last = std::max(loop.last, position[latch]);
    loop.body = findBody(loop, branches);
    loops.push_back(loop);
  }
  sort(loops, [](const SourceLoop &left, const SourceLoop &right) {
    return left.first < right.first;
  });
}

/// `branches` are those that Clang made to the header. It may since have sent a
/// `continue` forward, to a cleanup whose own branch back carries no
/// `llvm.loop`.
BasicBlock *SourceLoops::findHeader(ArrayRef<Instruction *> branches) const {
  for (Instruction *branch : reverse(branches))
    for (BasicBlock *target : successors(branch))
      if (position.at(target) <= position.at(branch->getParent()))
        return target;

  const unsigned from = position.at(branches.front()->getParent());
  SetVector<BasicBlock *> ahead;
  ahead.insert(branches.front()->getParent());
  BasicBlock *header = nullptr;
  for (unsigned index = 0; index < ahead.size(); ++index) {
    for (BasicBlock *target : successors(ahead[index])) {
      if (position.at(target) > from)
        ahead.insert(target);
      else if (!header || position.at(target) > position.at(header))
        header = target;
    }
  }
  return header;
}

/// The body follows the test of the condition, if the loop starts with one.
BasicBlock *SourceLoops::findBody(const SourceLoop &loop,
                                  ArrayRef<Instruction *> branches) const {
  if (branches.back()->getNumSuccessors() > 1) // do ... while
    return loop.header;
  for (unsigned index = loop.first; index <= loop.last; ++index) {
    const auto *test = dyn_cast<BranchInst>(layout[index]->getTerminator());
    if (!test || !test->isConditional())
      continue;
    const auto point = pointOf(test->getDebugLoc());
    if (point != pointOf(loop.start) &&
        point != pointOf(branches.back()->getDebugLoc()))
      continue;
    // Inside a macro every branch has that location, so the shape decides.
    BasicBlock *body = test->getSuccessor(0), *exit = test->getSuccessor(1);
    const unsigned bodyAt = position.at(body), exitAt = position.at(exit);
    if (bodyAt == index + 1 && exitAt > loop.last)
      return body;
    if (exitAt == index + 1 && bodyAt <= loop.last &&
        body->getSinglePredecessor() && leavesThroughCleanup(*exit, body) &&
        none_of(successors(exit), [&](const BasicBlock *next) {
          return position.at(next) < bodyAt;
        })) {
      // The test of an inner loop has this shape too, but leads back by itself.
      const bool inInnerLoop = any_of(
          ArrayRef(layout).slice(loop.first + 1, index - loop.first),
          [&](const BasicBlock *block) {
            return any_of(predecessors(block), [&](const BasicBlock *from) {
              return position.at(from) > index;
            });
          });
      if (!inInnerLoop)
        return body;
    }
  }
  return loop.header;
}

/// The blocks that handle exceptions are laid out wherever the function ended
/// when they were made, so those of earlier code may lie among a loop's.
bool SourceLoops::holds(const SourceLoop &loop, const BasicBlock *block) const {
  const unsigned at = position.at(block);
  return at >= loop.first && at <= loop.last &&
         (normalBlocks.contains(block) ||
          dominators.dominates(loop.header, block));
}

bool SourceLoops::holds(const SourceLoop &loop,
                        const Instruction &instruction) const {
  return inRange(loop, instruction.getDebugLoc()) ||
         holds(loop, instruction.getParent());
}

const SourceLoop *SourceLoops::around(const Instruction &instruction) const {
  for (const SourceLoop &loop : reverse(loops))
    if (holds(loop, instruction))
      return &loop;
  return nullptr;
}

const SourceLoop *SourceLoops::parentOf(const SourceLoop &loop) const {
  for (const SourceLoop &outer : reverse(ArrayRef(loops.data(), &loop)))
    if (holds(outer, loop.header) || inRange(outer, loop.start))
      return &outer;
  return nullptr;
}

SmallVector<std::pair<BasicBlock *, BasicBlock *>>
SourceLoops::entries(const SourceLoop &loop) const {
  SmallSetVector<std::pair<BasicBlock *, BasicBlock *>, 2> edges;
  for (BasicBlock *block :
       ArrayRef(layout).slice(loop.first, loop.last - loop.first + 1)) {
    if (block->isEHPad() || !holds(loop, block))
      continue;
    for (BasicBlock *from : predecessors(block)) {
      const Instruction *branch = from->getTerminator();
      // Every computed goto goes through one block at the function's end.
      if (!isa<BranchInst, SwitchInst>(branch))
        continue;
      if (position.at(from) < loop.first ||
          (normalBlocks.contains(from) && !holds(loop, *branch)))
        edges.insert({from, block});
    }
  }
  return {edges.begin(), edges.end()};
}

} // namespace bough
