#include "pass/sharing/Checks.h"

#include "pass/Access.h"
#include "pass/Compat.h"
#include "pass/sharing/MergeChecks.h"
#include "pass/sharing/Motifs.h"
#include "pass/sharing/Sweeps.h"
#include "pass/sharing/X86Checks.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace bough {
namespace {

using namespace abi::sharing;

/// The size of an access that instrumented code may dismiss, or else 0.
unsigned inlineBytes(const MemoryEvent &event) {
  const auto *bytes = dyn_cast<ConstantInt>(event.bytes);
  return bytes && bytes->getZExtValue() <= LargestInlineAccess
             ? bytes->getZExtValue()
             : 0;
}

/// Emits the code for one event.
class Emitter {
public:
  explicit Emitter(const MemoryEvent &event)
      : event(event), module(*event.before->getModule()),
        builder(event.before) {
    builder.SetCurrentDebugLocation(event.instruction->getDebugLoc());
  }

  void emitLifeEvent() {
    if (event.kind == MemoryEvent::Free)
      call(BOUGH_SHARING_FREE, {event.address});
    else
      call(BOUGH_SHARING_FORGET, {event.address, event.bytes});
  }

  void emitAccess(const SharingCheck &check, Value *block) {
    GlobalVariable *line = check.line;
    if (const unsigned bytes = inlineBytes(event))
      emitCheck(bytes, line, check.heat);
    call(event.kind == MemoryEvent::Update  ? BOUGH_SHARING_UPDATE
         : event.kind == MemoryEvent::Write ? BOUGH_SHARING_WRITE
                                            : BOUGH_SHARING_READ,
         {event.address, event.bytes, line,
          field(block, abi::slotOffset(check.slot))});
  }

private:
  void call(StringRef name, ArrayRef<Value *> arguments) {
    callPreservingMost(builder, name, builder.getVoidTy(), arguments);
  }

  Value *field(Value *base, int64_t offset) {
    return builder.CreatePtrAdd(base, builder.getInt64(offset));
  }
  Value *element(Value *base, int64_t offset, Value *index, size_t bytes) {
    return builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), bytes),
                             field(base, offset), index);
  }

  // These are volatile because other threads change the signature memory.
  Value *load(Type *type, Value *address) {
    return unsanitized(
        builder.CreateAlignedLoad(type, address, Align(), /*isVolatile=*/true));
  }
  void store(Value *value, Value *address) {
    unsanitized(builder.CreateAlignedStore(value, address, Align(),
                                           /*isVolatile=*/true));
  }

  /// Goes on if `condition` holds, and otherwise to the runtime.
  void require(Value *condition) {
    auto *next = BasicBlock::Create(module.getContext(), "sharing.fast",
                                    slow->getParent(), slow);
    builder.CreateCondBr(condition, next, slow,
                         weightsIfUsually(true, module.getContext()));
    builder.SetInsertPoint(next);
  }

  /// Whether a bitmap has all the bits of the access.
  Value *hasBits(Value *view, int64_t bitmap, Value *offset, unsigned bytes) {
    Value *place = element(view, bitmap, builder.CreateLShr(offset, 3), 1);
    if (event.alignment >= 8 && bytes >= 8 && isPowerOf2_32(bytes)) {
      Type *type = builder.getIntNTy(bytes);
      return builder.CreateICmpEQ(load(type, place),
                                  Constant::getAllOnesValue(type));
    }
    Value *bits = builder.CreateLShr(load(builder.getInt64Ty(), place),
                                     builder.CreateAnd(offset, 7));
    Value *mask = builder.getInt64(maskTrailingOnes<uint64_t>(bytes));
    return builder.CreateICmpEQ(builder.CreateAnd(bits, mask), mask);
  }

  /// Leaves the builder on the path that has to call the runtime.
  void emitCheck(unsigned bytes, GlobalVariable *line, uint8_t accesses) {
    const bool writes = event.kind != MemoryEvent::Read;
    Type *word = builder.getInt64Ty();
    BasicBlock *head = event.before->getParent();
    BasicBlock *rest = head->splitBasicBlock(event.before, "sharing.done");
    head->getTerminator()->eraseFromParent();
    slow = BasicBlock::Create(module.getContext(), "sharing.slow",
                              head->getParent(), rest);
    builder.SetInsertPoint(head);

    Value *address = builder.CreatePtrToInt(event.address, word);
    Value *cache = loadThreadLocal(builder, BOUGH_SHARING_CACHE);
    Value *entry = element(
        cache, offsetof(Cache, pages),
        builder.CreateAnd(builder.CreateLShr(address, Log2_64(PageBytes)),
                          CachedPages - 1),
        sizeof(CachedPage));
    Value *lastByte = load(word, field(entry, offsetof(CachedPage, lastByte)));
    require(builder.CreateICmpEQ(lastByte,
                                 builder.CreateOr(address, PageBytes - 1)));

    Value *view =
        load(builder.getPtrTy(), field(entry, offsetof(CachedPage, view)));
    Value *offset = builder.CreateAnd(address, PageBytes - 1);
    require(hasBits(view, writes ? offsetof(View, owned) : offsetof(View, seen),
                    offset, bytes));

    if (writes) {
      Value *id = builder.CreateZExt(load(builder.getInt16Ty(), line), word);
      Value *stamp =
          load(builder.getInt16Ty(),
               element(cache, offsetof(Cache, stamps), id, sizeof(Stamp)));
      require(builder.CreateIsNotNull(stamp));
      Value *stamps = builder.CreatePtrAdd(
          view, load(word, field(view, offsetof(View, stampsDistance))));
      store(builder.CreateVectorSplat(bytes, stamp),
            element(stamps, 0, offset, sizeof(Stamp)));
    }

    Value *cacheLine = builder.CreateLShr(offset, Log2_64(CacheLineBytes));
    if (accesses) {
      Value *place = element(view, offsetof(View, heat), cacheLine, 1);
      Value *heat = load(builder.getInt8Ty(), place);
      Value *warmer = builder.CreateAdd(heat, builder.getInt8(accesses));
      Value *wraps = builder.CreateICmpULT(warmer, heat);
      store(builder.CreateSelect(wraps, builder.getInt8(UINT8_MAX), warmer),
            place);
      require(builder.CreateNot(wraps));
    } else if (writes) {
      store(builder.getInt16(0),
            element(view, offsetof(View, uniform), cacheLine, sizeof(Stamp)));
    }
    builder.CreateBr(rest);

    builder.SetInsertPoint(slow);
    builder.SetInsertPoint(builder.CreateBr(rest));
  }

  const MemoryEvent &event;
  Module &module;
  IRBuilder<> builder;
  BasicBlock *slow = nullptr;
};

bool isAccess(const MemoryEvent &event) {
  return event.kind != MemoryEvent::Forget && event.kind != MemoryEvent::Free;
}

/// A law of force and a product of matrices can move data in just the same way.
/// This arithmetic tells them apart.
Arithmetic arithmeticOf(const Instruction &instruction) {
  if (isNonlinear(instruction))
    return Arithmetic::Nonlinear;
  return multiplies(instruction) ? Arithmetic::Products : Arithmetic::None;
}

/// Gives the checks of one block that have one condition a single branch, where
/// the last of them was. Their place among the others does not matter.
void branchOnConditions(MutableArrayRef<SharingCheck> checks) {
  MapVector<std::pair<BasicBlock *, Value *>, SmallVector<SharingCheck *>>
      groups;
  for (SharingCheck &check : checks)
    if (check.condition)
      groups[{check.event.before->getParent(), check.condition}].push_back(
          &check);
  for (const auto &[place, group] : groups) {
    const MemoryEvent &last = group.back()->event;
    // A sweep is expected to be noted before its loop.
    const bool inLoop = isa<Constant>(last.bytes);
    Instruction *end = SplitBlockAndInsertIfThen(
        place.second, last.before->getIterator(), false,
        MDBuilder(last.before->getContext())
            .createBranchWeights(1, inLoop ? 4 : 1));
    for (SharingCheck *check : group)
      check->event.before = end;
  }
}

/// Whether `second` follows in the same block, with no call in between after
/// which a fiber may be on another thread.
bool staysOnThread(const Instruction &first, const Instruction &second) {
  for (const Instruction *at = &first; at != &second; at = at->getNextNode())
    if (!at || (isa<CallBase>(at) && !isa<IntrinsicInst>(at)))
      return false;
  return true;
}

} // namespace

void SharingChecks::plan(Function &function, DescriptorBuilder &descriptor,
                         SourceLineTable &lines,
                         FunctionAnalysisManager &analyses) {
  DenseMap<unsigned, Arithmetic> hardest;
  for (const Instruction &instruction : instructions(function)) {
    if (const Arithmetic own = arithmeticOf(instruction);
        own != Arithmetic::None) {
      Arithmetic &known =
          hardest[descriptor.contextSlot(locationOf(instruction))];
      known = std::max(known, own);
    }
  }

  for (const MemoryEvent &event : findMemoryEvents(function)) {
    SharingCheck &check = checks.emplace_back(SharingCheck{event});
    if (isAccess(event)) {
      check.slot = descriptor.contextSlot(locationOf(*event.instruction));
      check.line = lines.lineOf(*event.instruction, hardest.lookup(check.slot));
    }
  }
  const auto sweeps = findSweeps(function, checks, analyses);
  mergeChecks(checks);
  thinChecks(checks);
  append_range(checks, sweeps);
}

void SharingChecks::insert(Value *block) {
  if (checks.empty())
    return;
  branchOnConditions(checks);
  const bool inAssembly =
      canCheckInAssembly(*checks.front().event.before->getFunction());
  const Instruction *previous = nullptr;
  Value *cache = nullptr;
  for (const SharingCheck &check : checks) {
    const MemoryEvent &event = check.event;
    if (!isAccess(event)) {
      Emitter(event).emitLifeEvent();
    } else if (!inAssembly || !inlineBytes(event)) {
      Emitter(event).emitAccess(check, block);
    } else {
      IRBuilder<> builder(event.before);
      builder.SetCurrentDebugLocation(event.instruction->getDebugLoc());
      if (!previous || !staysOnThread(*previous, *event.before))
        cache = loadThreadLocal(builder, BOUGH_SHARING_CACHE);
      checkInAssembly(builder, check, cache, block);
      previous = event.before;
    }
  }
}

} // namespace bough
