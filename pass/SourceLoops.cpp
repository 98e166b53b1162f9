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

/// Tells where a location lies relative to the loop's source range. The loop's
/// own start gives `Unknown`, because everything that a macro expands to has
/// that one location. So does another file, which `#line` may name.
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

/// Whether this is the block that all computed `goto`s share. It is in no loop.
bool isDispatch(const BasicBlock &block) {
  return isa<IndirectBrInst>(block.getTerminator());
}

bool isJump(const BasicBlock &from) {
  return isa<BranchInst, SwitchInst, CallBrInst>(from.getTerminator());
}

/// Whether the block ends in what may be a `goto` written after the loop.
bool isGotoAfter(const BasicBlock &from, const SourceLoop &loop) {
  const Instruction *branch = from.getTerminator();
  return sideOf(branch->getDebugLoc(), loop) == Side::After &&
         (branch->getNumSuccessors() == 1 || isa<CallBrInst>(branch));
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
    const unsigned end = findEnd(loop, *branches.back());
    findCycle(loop, end);
    findSideEntries(loop, end);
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
      if (isDispatch(*target))
        continue;
      if (position.at(target) > from)
        ahead.insert(target);
      else if (!header || position.at(target) > position.at(header))
        header = target;
    }
  }
  return header;
}

/// The position of the last block that is written in the loop. A body that ends
/// in a `goto` goes on after its last branch back, perhaps in an included file.
unsigned SourceLoops::findEnd(const SourceLoop &loop,
                              const Instruction &lastBranch) const {
  unsigned end = position.at(lastBranch.getParent());
  if (!loop.end || pointOf(loop.start) == pointOf(loop.end))
    return end;
  for (unsigned index = end + 1; index < layout.size(); ++index) {
    const DILocation *location = layout[index]->getTerminator()->getDebugLoc();
    const Side side = sideOf(location, loop);
    if (side == Side::After || side == Side::Before)
      break;
    if (side == Side::Inside ||
        (location && location->getFile() != loop.start->getFile() &&
         loop.start->getFile() == loop.end->getFile()))
      end = index;
  }
  return end;
}

bool SourceLoops::jumpsFromInside(const SourceLoop &loop, unsigned end,
                                  const BasicBlock &from) const {
  return position.at(&from) >= position.at(loop.header) &&
         (position.at(&from) <= end ||
          sideOf(from.getTerminator()->getDebugLoc(), loop) == Side::Inside);
}

/// Fills `cycle` and `entries` by walking backward from the header. Clang lays
/// out all of a loop after its header, so a branch from an earlier block is an
/// entry.
void SourceLoops::findCycle(SourceLoop &loop, unsigned end) const {
  bool followedGotos = false;
  loop.cycle.insert(loop.header);
  for (unsigned index = 0; index < loop.cycle.size(); ++index) {
    BasicBlock *block = loop.cycle[index];
    for (BasicBlock *from : predecessors(block)) {
      if (isDispatch(*from)) {
        if (!std::exchange(followedGotos, true))
          for (BasicBlock *source : predecessors(from))
            if (jumpsFromInside(loop, end, *source))
              loop.cycle.insert(source);
        continue;
      }
      const bool comesFromLater =
          block != loop.header &&
          position.at(from) > std::max(end, position.at(block)) &&
          isGotoAfter(*from, loop);
      if (position.at(from) >= position.at(loop.header) && !comesFromLater)
        loop.cycle.insert(from);
      else if (isJump(*from))
        loop.entries.insert({from, block});
    }
  }
}

/// Adds the entries that `findCycle` does not meet: computed ones, and those to
/// a label from which the loop cannot repeat.
void SourceLoops::findSideEntries(SourceLoop &loop, unsigned end) const {
  BasicBlock *dispatch = nullptr;
  for (unsigned index = position.at(loop.header); index <= end; ++index) {
    BasicBlock *block = layout[index];
    const bool repeats = loop.cycle.contains(block);
    if (!repeats && !block->hasAddressTaken() &&
        sideOf(block->getTerminator()->getDebugLoc(), loop) != Side::Inside)
      continue;
    for (BasicBlock *from : predecessors(block)) {
      if (isDispatch(*from)) {
        dispatch = from;
        loop.labels.insert(block);
      } else if (!repeats && isJump(*from) &&
                 (position.at(from) < position.at(loop.header) ||
                  (position.at(from) > end && isGotoAfter(*from, loop)))) {
        loop.entries.insert({from, block});
      }
    }
  }
  if (dispatch)
    for (BasicBlock *from : predecessors(dispatch))
      if (!jumpsFromInside(loop, end, *from))
        loop.computedEntries.insert(from);
}

unsigned SourceLoops::lastPosition(const SourceLoop &loop) const {
  unsigned last = 0;
  for (const BasicBlock *block : loop.cycle)
    last = std::max(last, position.at(block));
  return last;
}

/// Fills `leaving`. It skips `catch` handlers, since those of a `try` around
/// the loop may be laid out inside the loop too.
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
        any_of(predecessors(block), [&](BasicBlock *from) {
          return position.at(from) < index || isDispatch(*from);
        }))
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
    // Inside a macro every branch has the loop's location, so look at the shape
    // as well. A real test leaves to the end of the loop or, if there are
    // cleanups to run, through a block just before the body. Even so, only the
    // name of the body tells it from the test in `for (;;) { if (!x) break; }`.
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
