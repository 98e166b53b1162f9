#include "pass/Sharing.h"

#include "pass/Access.h"
#include "pass/Compat.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace bough {
namespace {

using namespace abi::sharing;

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

  void emitAccess(GlobalVariable *line, Value *block, unsigned slot) {
    const auto *bytes = dyn_cast<ConstantInt>(event.bytes);
    if (bytes && bytes->getZExtValue() - 1 < LargestInlineAccess)
      emitCheck(bytes->getZExtValue(), line);
    call(event.kind == MemoryEvent::Update  ? BOUGH_SHARING_UPDATE
         : event.kind == MemoryEvent::Write ? BOUGH_SHARING_WRITE
                                            : BOUGH_SHARING_READ,
         {event.address, event.bytes, line,
          field(block, abi::slotOffset(slot))});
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
    LoadInst *access = builder.CreateAlignedLoad(type, address, Align(), true);
    access->setNoSanitizeMetadata();
    return access;
  }
  void store(Value *value, Value *address) {
    builder.CreateAlignedStore(value, address, Align(), true)
        ->setNoSanitizeMetadata();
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
  void emitCheck(unsigned bytes, GlobalVariable *line) {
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

    Value *heat =
        element(view, offsetof(View, heat),
                builder.CreateLShr(offset, Log2_64(CacheLineBytes)), 1);
    Value *warmer =
        builder.CreateAdd(load(builder.getInt8Ty(), heat), builder.getInt8(1));
    require(builder.CreateIsNotNull(warmer));
    store(warmer, heat);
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
  if (instruction.getOpcode() == Instruction::FMul)
    return Arithmetic::Products;
  if (instruction.getOpcode() == Instruction::FDiv)
    return isa<Constant>(instruction.getOperand(1)) ? Arithmetic::Products
                                                    : Arithmetic::Nonlinear;
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return Arithmetic::None;
  StringRef name = call->getCalledOperand()->getName();
  name.consume_front("llvm.");
  name = name.split('.').first;
  name.consume_back("f");
  if (name == "sqrt" || name == "exp" || name == "pow" || name == "hypot")
    return Arithmetic::Nonlinear;
  return name == "fmuladd" || name == "fma" ? Arithmetic::Products
                                            : Arithmetic::None;
}

/// The optimizer drops the location of what it hoists or merges. The nearest
/// that is left in the block is then the best guess.
const DILocation *locationOf(const Instruction &instruction) {
  const DILocation *own = instruction.getDebugLoc();
  if (own && own->getLine())
    return own;
  constexpr unsigned Farthest = 32;
  const Instruction *next = &instruction;
  for (unsigned step = 0; next && step < Farthest;
       ++step, next = next->getNextNode())
    if (const DILocation *location = next->getDebugLoc();
        location && location->getLine())
      return location;
  return own;
}

} // namespace

GlobalVariable *SourceLineTable::lineOf(const Instruction &instruction,
                                        Arithmetic arithmetic) {
  const DILocation *location = locationOf(instruction);
  for (const DILocation *outer = location; outer;
       outer = outer->getInlinedAt()) {
    if (!files[outer->getFile()].system) {
      location = outer;
      break;
    }
  }
  const StringRef path =
      location ? StringRef(files[location->getFile()].path) : "";
  const unsigned number = location ? location->getLine() : 0;

  IRBuilder<> builder(module.getContext());
  Constant *&name = names[path];
  if (!name)
    name = builder.CreateGlobalString(path, "__bough_text", 0, &module);
  const auto kind = static_cast<uint16_t>(arithmetic);
  GlobalVariable *&line = lines[{name, number, kind}];
  if (!line) {
    Constant *fields =
        ConstantStruct::getAnon({builder.getInt16(0), builder.getInt16(kind),
                                 builder.getInt32(number), name});
    line =
        new GlobalVariable(module, fields->getType(), /*isConstant=*/false,
                           GlobalValue::PrivateLinkage, fields, "__bough_line");
    // Every write reads it, so it must not lie beside the program's variables.
    line->setSection("bough_lines");
  }
  return line;
}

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
  append_range(checks, sweeps);
}

void SharingChecks::insert(Value *block) const {
  for (SharingCheck check : checks) {
    if (check.condition) {
      // A sweep is expected to be noted before its loop.
      const bool inLoop = isa<Constant>(check.event.bytes);
      check.event.before = SplitBlockAndInsertIfThen(
          check.condition, check.event.before->getIterator(), false,
          MDBuilder(block->getContext())
              .createBranchWeights(1, inLoop ? 4 : 1));
    }
    if (isAccess(check.event))
      Emitter(check.event).emitAccess(check.line, block, check.slot);
    else
      Emitter(check.event).emitLifeEvent();
  }
}

} // namespace bough
