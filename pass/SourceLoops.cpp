#include "pass/SourceLoops.h"

#include "llvm/ADT/MapVector.h"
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

enum class Side { Before, Inside, After, Unknown };

/// All that a macro expands to has the macro's location, so the loop's own
/// start proves nothing. Neither does another file, which `#line` may name.
Side sideOf(const DILocation *location, const SourceLoop &loop) {
  if (!location || !location->getLine() || !loop.end ||
      location->getFile() != loop.start->getFile() ||
      location->getFile() != loop.end->getFile() ||
      pointOf(loop.end) < pointOf(loop.start) ||
      pointOf(location) == pointOf(loop.start))
    return Side::Unknown;
  if (pointOf(location) < pointOf(loop.start))
    return Side::Before;
  return pointOf(location) <= pointOf(loop.end) ? Side::Inside : Side::After;
}

bool beginsHandler(const BasicBlock &block) {
  return any_of(block, [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    return call && call->getCalledOperand()->getName() == "__cxa_begin_catch";
  });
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

  for (const auto &[id, branches] : branchesByLoop) {
    SourceLoop loop;
    for (const MDOperand &operand : id->operands())
      if (auto *location = dyn_cast_or_null<DILocation>(operand))
        (loop.start ? loop.end : loop.start) = location;
    if (!loop.start || !(loop.header = findHeader(branches)))
      continue;
    // Only `do` tests its condition on the way back.
    if (branches.back()->getNumSuccessors() > 1)
      loop.body = loop.header;
    findCycle(loop);
    findLeaving(loop);
    loops.push_back(std::move(loop));
  }
  sort(loops, [&](const SourceLoop &left, const SourceLoop &right) {
    return position.at(left.header) < position.at(right.header);
  });
  for (SourceLoop &loop : loops)
    if (!loop.body)
      loop.body = findBody(loop);
  findNest();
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

/// Clang lays out all of a loop after its header.
void SourceLoops::findCycle(SourceLoop &loop) const {
  loop.cycle.insert(loop.header);
  for (unsigned index = 0; index < loop.cycle.size(); ++index) {
    BasicBlock *block = loop.cycle[index];
    for (BasicBlock *from : predecessors(block)) {
      const Instruction *branch = from->getTerminator();
      const bool isJump = isa<BranchInst, SwitchInst>(branch);
      const bool comesFromLater =
          block != loop.header &&
          sideOf(branch->getDebugLoc(), loop) == Side::After &&
          branch->getNumSuccessors() == 1 &&
          position.at(from) > position.at(block) &&
          !block->getSinglePredecessor();
      if (position.at(from) >= position.at(loop.header) && !comesFromLater)
        loop.cycle.insert(from);
      else if (isJump)
        loop.entries.insert({from, block});
    }
  }
}

unsigned SourceLoops::lastPosition(const SourceLoop &loop) const {
  unsigned last = 0;
  for (const BasicBlock *block : loop.cycle)
    last = std::max(last, position.at(block));
  return last;
}

/// The handlers of a `try` around the loop may be laid out inside it too.
void SourceLoops::findLeaving(SourceLoop &loop) const {
  const unsigned last = lastPosition(loop);
  for (unsigned index = position.at(loop.header); index < last; ++index) {
    BasicBlock *block = layout[index];
    if (!loop.cycle.contains(block) && !beginsHandler(*block) &&
        all_of(predecessors(block),
               [&](BasicBlock *from) {
                 return loop.cycle.contains(from) ||
                        loop.leaving.contains(from) ||
                        position.at(from) >= index;
               }) &&
        any_of(predecessors(block),
               [&](BasicBlock *from) { return position.at(from) < index; }))
      loop.leaving.insert(block);
  }
}

/// The body follows the test of the condition, if the loop starts with one.
BasicBlock *SourceLoops::findBody(const SourceLoop &loop) const {
  const unsigned last = lastPosition(loop);
  const auto hasLocationOfLoop = [&](const Instruction &test) {
    const auto point = pointOf(test.getDebugLoc());
    return point == pointOf(loop.start) ||
           any_of(predecessors(loop.header), [&](BasicBlock *latch) {
             return loop.cycle.contains(latch) &&
                    point == pointOf(latch->getTerminator()->getDebugLoc());
           });
  };
  for (unsigned index = position.at(loop.header); index < last; ++index) {
    BasicBlock *block = layout[index];
    const auto *test = dyn_cast<BranchInst>(block->getTerminator());
    if (!test || !test->isConditional() || !hasLocationOfLoop(*test) ||
        any_of(ArrayRef(&loop + 1, loops.data() + loops.size()),
               [&](const SourceLoop &inner) {
                 return inner.cycle.contains(block);
               }))
      continue;
    // Inside a macro every branch has that location. The test leaves to the end
    // of the loop, or through a block before the body if there are cleanups to
    // run. Only its name tells it from the test in `for (;;) { if (!x) break;
    // ... }`.
    BasicBlock *body = test->getSuccessor(0);
    const unsigned exitAt = position.at(test->getSuccessor(1));
    if (body->getSinglePredecessor() &&
        (exitAt > last || exitAt == index + 1) &&
        (!body->hasName() || body->getName().contains(".body")))
      return body;
  }
  return loop.header;
}

void SourceLoops::findNest() {
  DenseMap<const SourceLoop *, SmallVector<SourceLoop *, 2>> children;
  for (SourceLoop &loop : loops) {
    for (const SourceLoop &outer : reverse(ArrayRef(loops.data(), &loop))) {
      const Side side = sideOf(loop.start, outer);
      if (side == Side::Inside || outer.cycle.contains(loop.header) ||
          (side == Side::Unknown && outer.leaving.contains(loop.header))) {
        loop.parent = &outer;
        break;
      }
    }
    children[loop.parent].push_back(&loop);
  }

  const auto numberChildren = [&](const SourceLoop *parent) {
    auto &siblings = children[parent];
    sort(siblings, [](const SourceLoop *left, const SourceLoop *right) {
      return std::pair(pointOf(left->start), left) <
             std::pair(pointOf(right->start), right);
    });
    for (const auto [index, loop] : enumerate(siblings))
      loop->place =
          (parent ? parent->place + "." : "") + std::to_string(index + 1);
  };
  numberChildren(nullptr);
  for (const SourceLoop &loop : loops)
    numberChildren(&loop);
}

bool SourceLoops::holds(const SourceLoop &loop,
                        const Instruction &instruction) const {
  auto *block = const_cast<BasicBlock *>(instruction.getParent());
  const Side side = sideOf(instruction.getDebugLoc(), loop);
  if (side == Side::Inside || loop.cycle.contains(block))
    return true;
  // The variables of a `for` are destroyed after it, but at its start's
  // location.
  const bool endsVariables =
      pointOf(instruction.getDebugLoc()) == pointOf(loop.start) &&
      pointOf(loop.start) != pointOf(loop.end) &&
      position.at(block) > position.at(loop.header);
  return side == Side::Unknown &&
         (endsVariables || loop.leaving.contains(block));
}

const SourceLoop *SourceLoops::around(const Instruction &instruction) const {
  for (const SourceLoop &loop : reverse(loops))
    if (holds(loop, instruction))
      return &loop;
  return nullptr;
}

} // namespace bough
