#include "pass/cost/PlainCopy.h"

#include "pass/Marks.h"
#include "pass/TailCalls.h"
#include "pass/cost/Pipelines.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace bough {
namespace {

/// Link-time optimization resolves the tests of virtual tables. The code
/// generator does not know them, so this assumes that they pass.
void resolveTypeTest(IntrinsicInst &test) {
  IRBuilder<> builder(&test);
  Value *result = builder.getTrue();
  switch (test.getIntrinsicID()) {
  case Intrinsic::type_test:
  case Intrinsic::public_type_test:
    break;
  case Intrinsic::type_checked_load:
  case Intrinsic::type_checked_load_relative: {
    Value *loaded = builder.CreateLoad(
        builder.getPtrTy(),
        builder.CreatePtrAdd(test.getArgOperand(0), test.getArgOperand(1)));
    result = builder.CreateInsertValue(
        builder.CreateInsertValue(PoisonValue::get(test.getType()), loaded, 0),
        result, 1);
    break;
  }
  default:
    return;
  }
  test.replaceAllUsesWith(result);
  test.eraseFromParent();
}

void removeBough(Function &function) {
  allowTailCalls(function);
  for (Instruction &instruction :
       make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (!call)
      continue;
    call->removeFnAttr(Attribute::NoMerge);
    if (asIncrement(*call) ||
        (isa<CallInst>(call) && call->use_empty() &&
         call->getCalledOperand()->getName().starts_with("__bough_")))
      call->eraseFromParent();
    else if (auto *intrinsic = dyn_cast<IntrinsicInst>(call))
      resolveTypeTest(*intrinsic);
  }
}

} // namespace

PlainCopy::PlainCopy(const Module &original)
    : copy(CloneModule(original, copies)) {
  setStage(*copy, Stage::Lowered);
  StripDebugInfo(*copy);
  numberLocations(original);
}

/// Gives the copy minimal debug information, in which the line of each location
/// is an index into `locations`. The code generator carries that through to the
/// machine code. The real scopes and variables would only slow it down.
void PlainCopy::numberLocations(const Module &original) {
  DIBuilder builder(*copy);
  DIFile *file = builder.createFile("plain", "");
  builder.createCompileUnit(dwarf::DW_LANG_C, file, "", /*isOptimized=*/true,
                            "", 0, "", DICompileUnit::NoDebug);
  DISubroutineType *type = builder.createSubroutineType({});
  DenseMap<const DILocation *, unsigned> indexes;
  for (const Function &function : original) {
    if (function.isDeclaration())
      continue;
    auto &twin = *cast<Function>(copies[&function]);
    twin.setSubprogram(builder.createFunction(file, "", "", file, 0, type, 0,
                                              DINode::FlagZero,
                                              DISubprogram::SPFlagDefinition));
    for (const Instruction &instruction : instructions(function)) {
      const DILocation *location = instruction.getDebugLoc();
      Value *copied = copies.lookup(&instruction);
      if (!copied || !location || !location->getLine())
        continue;
      const auto [entry, isNew] =
          indexes.try_emplace(location, locations.size());
      if (isNew)
        locations.push_back(location);
      cast<Instruction>(copied)->setDebugLoc(DILocation::get(
          copy->getContext(), entry->second, 0, twin.getSubprogram()));
    }
  }
  builder.finalize();
}

const Function *PlainCopy::follow(const FlowGraph &graph) {
  Function *twin = nullptr;
  std::vector<WeakTrackingVH> heirs(1);
  for (const auto [id, block] : drop_begin(enumerate(graph.blocks()))) {
    auto *copied = cast<BasicBlock>(copies[block]);
    numbers[copied] = id;
    heirs.emplace_back(copied);
    twin = copied->getParent();
  }
  followed.push_back({graph, twin, std::move(heirs)});
  // Such a body gets no code of its own, but the linker may yet inline it.
  if (twin->hasAvailableExternallyLinkage())
    twin->setLinkage(GlobalValue::LinkOnceODRLinkage);
  return twin;
}

void PlainCopy::clean(TargetMachine &target) {
  copies.clear();
  for (Function &function : *copy) {
    removeBough(function);
    // A call through a register would no longer name its callee.
    function.removeFnAttr(Attribute::NonLazyBind);
  }
  catchUp(*copy, target);
  for (const Followed &function : std::exchange(followed, {}))
    numberNewBlocks(function);
}

/// Code that several blocks end with sinks into a new one, which then replaces
/// those that it has emptied.
void PlainCopy::numberNewBlocks(const Followed &function) {
  DenseMap<const BasicBlock *, BlockId> added;
  for (BlockId id = 1; id < function.heirs.size(); ++id) {
    const auto *heir = cast_or_null<BasicBlock>(function.heirs[id]);
    const auto leadsToSame = [&](const FlowGraph::Edge &edge) {
      return function.heirs[edge.to] == heir;
    };
    if (heir && !numberOf(heir) &&
        none_of(function.graph.edgesFrom(id), leadsToSame))
      if (const auto [first, isNew] = added.try_emplace(heir, id); !isNew)
        merged[function.twin][id] = first->second;
  }
  numbers.insert(added.begin(), added.end());
}

std::optional<BlockId> PlainCopy::numberOf(const BasicBlock *block) const {
  const auto found = numbers.find(block);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

const DILocation *PlainCopy::originalOf(const DebugLoc &location) const {
  return location && location.getLine() < locations.size()
             ? locations[location.getLine()]
             : nullptr;
}

} // namespace bough
