#include "pass/Regions.h"

#include "pass/Diagnostics.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace bough {
namespace {

enum class Boundary { None, Begin, End };

Boundary boundaryOf(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  StringRef name = call ? call->getCalledOperand()->getName() : "";
  if (!name.consume_front("__bough_region_"))
    return Boundary::None;
  return name == "begin" || name == "construct" ? Boundary::Begin
                                                : Boundary::End;
}

void warn(const Instruction &call, StringRef message) {
  if (const DILocation *location = call.getDebugLoc())
    diagnose(call.getContext(), DS_Warning,
             location->getFilename() + ":" + Twine(location->getLine()) + ": " +
                 message);
}

/// Whether this is the variable by which Clang picks where to go after a
/// cleanup. All paths that leave a scope share the code of its cleanup. Each
/// first stores its own constant in the variable, and a `switch` on that parts
/// them again afterwards. We have to follow this, because the paths may have
/// different regions open.
bool choosesAfterCleanup(const Value *variable) {
  return isa<AllocaInst>(variable) &&
         all_of(variable->users(), [](const User *user) {
           if (const auto *store = dyn_cast<StoreInst>(user))
             return isa<ConstantInt>(store->getValueOperand());
           return isa<LoadInst>(user) && user->hasOneUse() &&
                  isa<SwitchInst>(user->user_back());
         });
}

/// The paths that reach a point and have `choice` as their last store to such a
/// variable, or null for none. `region` is the innermost that is open on all of
/// them.
struct Paths {
  const StoreInst *choice;
  Region region;
};

bool canTake(const Paths &paths, const BasicBlock *from, const BasicBlock *to) {
  const auto *parting = dyn_cast<SwitchInst>(from->getTerminator());
  const auto *load =
      parting ? dyn_cast<LoadInst>(parting->getCondition()) : nullptr;
  if (!paths.choice || !load ||
      load->getPointerOperand() != paths.choice->getPointerOperand())
    return true;
  const auto *value = cast<ConstantInt>(paths.choice->getValueOperand());
  return parting->findCaseValue(value)->getCaseSuccessor() == to;
}

} // namespace

Regions::Regions(Function &function) {
  if (all_of(instructions(function), [](const Instruction &instruction) {
        return boundaryOf(instruction) == Boundary::None;
      }))
    return;

  DenseMap<const BasicBlock *, SmallVector<Paths, 2>> leaving;
  for (BasicBlock *block : ReversePostOrderTraversal(&function)) {
    SmallVector<Paths, 2> here;
    for (const BasicBlock *from : predecessors(block)) {
      for (const Paths &paths : leaving.lookup(from)) {
        if (!canTake(paths, from, block))
          continue;
        auto *same = find_if(
            here, [&](Paths &other) { return other.choice == paths.choice; });
        if (same == here.end())
          here.push_back(paths);
        else
          same->region = common(same->region, paths.region);
      }
    }
    if (here.empty())
      here.push_back({nullptr, nullptr});

    for (Instruction &instruction : *block) {
      Region region = here.front().region;
      for (const Paths &paths : here)
        region = common(region, paths.region);
      open[&instruction] = region;

      const auto *store = dyn_cast<StoreInst>(&instruction);
      const Boundary boundary = boundaryOf(instruction);
      if (store && choosesAfterCleanup(store->getPointerOperand())) {
        here.assign(1, {store, region});
      } else if (boundary == Boundary::Begin) {
        if (nameBegunBy(instruction).empty())
          warn(instruction,
               "a region's name must be a string literal, and not empty");
        for (Paths &paths : here)
          paths.region = cast<CallBase>(&instruction);
      } else if (boundary == Boundary::End) {
        if (!region)
          warn(instruction, "this ends a region that does not begin, on every "
                            "path, in the same function");
        for (Paths &paths : here)
          paths.region = paths.region ? around(*paths.region) : nullptr;
      }
    }
    leaving[block] = here;
  }
}

Region Regions::common(Region left, Region right) const {
  for (; left; left = around(*left))
    for (Region other = right; other; other = around(*other))
      if (other == left)
        return left;
  return nullptr;
}

StringRef Regions::nameBegunBy(const Instruction &instruction) {
  StringRef name;
  if (boundaryOf(instruction) == Boundary::Begin)
    if (const auto &call = cast<CallBase>(instruction); !call.arg_empty())
      getConstantStringInfo(call.getArgOperand(call.arg_size() - 1), name);
  return name;
}

bool Regions::isEnd(const Instruction &instruction) {
  return boundaryOf(instruction) == Boundary::End;
}

void Regions::removeCalls(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (boundaryOf(instruction) != Boundary::None && instruction.use_empty())
      instruction.eraseFromParent();
}

} // namespace bough
