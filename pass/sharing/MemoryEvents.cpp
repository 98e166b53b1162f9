#include "pass/sharing/MemoryEvents.h"

#include "pass/Compat.h"
#include "pass/sharing/Speculation.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstVisitor.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace bough {
namespace {

class EventFinder : public InstVisitor<EventFinder> {
public:
  explicit EventFinder(Function &function)
      : layout(function.getParent()->getDataLayout()),
        builder(function.getContext()) {
    // List the original instructions and find the variables that stay in the
    // function before adding anything, as what we add would change both.
    SmallVector<Instruction *> original;
    for (Instruction &instruction : instructions(function)) {
      if (!instruction.hasMetadata(LLVMContext::MD_nosanitize))
        original.push_back(&instruction);
      if (isa<AllocaInst>(instruction) && !escapes(instruction))
        confined.insert(&instruction);
    }
    for (Argument &argument : function.args())
      if (argument.hasByValAttr() && !escapes(argument))
        confined.insert(&argument);

    body = &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
    at(*body, body);
    for (Argument &argument : function.args())
      if (argument.hasByValAttr())
        add(MemoryEvent::Forget, &argument,
            sizeOf(argument.getParamByValType()));
    DenseMap<Instruction *, SmallVector<LoadInst *, 1>> loadsAt;
    for (Instruction *instruction : original)
      if (auto *load = dyn_cast<LoadInst>(instruction))
        for (Instruction *reader : readersInSource(*load))
          loadsAt[reader].push_back(load);
    for (Instruction *instruction : original) {
      at(*instruction, instruction);
      for (LoadInst *load : loadsAt.lookup(instruction))
        addRead(*load);
      visit(*instruction);
    }
  }

  std::vector<MemoryEvent> events;

  void visitStoreInst(StoreInst &store) {
    add(MemoryEvent::Write, store.getPointerOperand(),
        sizeOf(store.getValueOperand()->getType()), store.getAlign());
  }

  void visitAtomicRMWInst(AtomicRMWInst &update) {
    for (const auto kind : {MemoryEvent::Read, MemoryEvent::Write})
      add(kind, update.getPointerOperand(), sizeOf(update.getType()),
          update.getAlign());
  }

  void visitAtomicCmpXchgInst(AtomicCmpXchgInst &exchange) {
    after(exchange);
    Value *bytes = sizeOf(exchange.getCompareOperand()->getType());
    Value *written = onlyIf(builder.CreateExtractValue(&exchange, 1), bytes);
    add(MemoryEvent::Read, exchange.getPointerOperand(), bytes,
        exchange.getAlign());
    add(MemoryEvent::Write, exchange.getPointerOperand(), written);
  }

  void visitAllocaInst(AllocaInst &variable) {
    if (any_of(variable.users(), isLifetimeStart))
      return;
    if (variable.getParent() == body->getParent() && variable.comesBefore(body))
      at(variable, body);
    else
      after(variable);
    forgetVariable(variable);
  }

  void visitIntrinsicInst(IntrinsicInst &call) {
    if (auto *copy = dyn_cast<AnyMemTransferInst>(&call))
      add(MemoryEvent::Read, copy->getRawSource(), copy->getLength());
    if (auto *fill = dyn_cast<AnyMemIntrinsic>(&call))
      return add(MemoryEvent::Write, fill->getRawDest(), fill->getLength());

    // Where the mask stands differs between releases, but not from the end.
    const auto fromEnd = [&](unsigned place) {
      return call.getArgOperand(call.arg_size() - place);
    };
    switch (call.getIntrinsicID()) {
    case Intrinsic::lifetime_start:
      if (AllocaInst *variable = findAllocaForValue(fromEnd(1)))
        forgetVariable(*variable);
      return;
    case Intrinsic::masked_load:
    case Intrinsic::masked_gather:
      return addLanes(MemoryEvent::Read, call.getArgOperand(0), call.getType(),
                      fromEnd(2));
    case Intrinsic::masked_store:
    case Intrinsic::masked_scatter:
      return addLanes(MemoryEvent::Write, call.getArgOperand(1),
                      call.getArgOperand(0)->getType(), fromEnd(1));
    default:
      return;
    }
  }

  void visitCallBase(CallBase &call) {
    for (unsigned index = 0; index < call.arg_size(); ++index)
      if (call.isByValArgument(index))
        add(MemoryEvent::Read, call.getArgOperand(index),
            sizeOf(call.getParamByValType(index)));

    const StringRef name = call.getCalledOperand()->getName();
    const auto isOneOf = [&](std::initializer_list<StringRef> names,
                             unsigned arguments) {
      return call.arg_size() >= arguments && is_contained(names, name);
    };
    const auto operand = [&](unsigned index) {
      return call.getArgOperand(index);
    };
    if (isOneOf({"memcpy", "memmove", "mempcpy", "__memcpy_chk",
                 "__memmove_chk", "__mempcpy_chk"},
                3)) {
      add(MemoryEvent::Read, operand(1), operand(2));
      add(MemoryEvent::Write, operand(0), operand(2));
    } else if (isOneOf({"memset", "__memset_chk"}, 3)) {
      add(MemoryEvent::Write, operand(0), operand(2));
    } else if (isOneOf({"memcmp", "bcmp"}, 3)) {
      add(MemoryEvent::Read, operand(0), operand(2));
      add(MemoryEvent::Read, operand(1), operand(2));
    } else if (isOneOf({"free"}, 1)) {
      add(MemoryEvent::Free, operand(0), nullptr);
    } else if (isOneOf({"munmap", "_ZdlPvm", "_ZdaPvm",
                        "_ZdlPvmSt11align_val_t", "_ZdaPvmSt11align_val_t"},
                       2)) {
      add(MemoryEvent::Forget, operand(0), operand(1));
    } else if (call.isMustTailCall() || isa<CallBrInst>(call)) {
      return; // Nothing can follow it.
    } else if (isOneOf({"read", "pread", "pread64", "recv", "__read_chk",
                        "__pread_chk", "__pread64_chk", "__recv_chk"},
                       3)) {
      addInput(call, operand(1), builder.getInt64(1), operand(2));
    } else if (isOneOf({"fread", "fread_unlocked"}, 4)) {
      addInput(call, operand(0), operand(1), operand(2));
    } else if (isOneOf({"__fread_chk", "__fread_unlocked_chk"}, 5)) {
      addInput(call, operand(0), operand(2), operand(3));
    } else if (isOneOf({"write", "pwrite", "pwrite64", "send"}, 3)) {
      addOutput(call, operand(1), builder.getInt64(1), operand(2));
    } else if (isOneOf({"fwrite", "fwrite_unlocked"}, 4)) {
      addOutput(call, operand(0), operand(1), operand(2));
    } else if (isOneOf({"mmap", "mmap64"}, 2)) {
      after(call);
      add(MemoryEvent::Forget, &call, operand(1));
    } else if (isOneOf({"posix_memalign"}, 3) &&
               call.getType()->isIntegerTy() &&
               operand(0)->getType()->isPointerTy()) {
      after(call);
      Value *block = builder.CreateLoad(builder.getPtrTy(), operand(0));
      add(MemoryEvent::Forget, block,
          onlyIf(builder.CreateIsNull(&call), operand(2)));
    } else {
      visitAllocation(call);
    }
  }

private:
  static bool escapes(const Value &pointer) {
    return mayBeCaptured(pointer) || isLent(pointer);
  }

  /// Whether a callee gets the address. Even one that does not keep it notes
  /// its accesses, and an OpenMP region makes them on other threads.
  static bool isLent(const Value &pointer) {
    SmallPtrSet<const Value *, 8> known;
    SmallVector<const Value *> pending{&pointer};
    while (!pending.empty())
      for (const User *user : pending.pop_back_val()->users()) {
        if (isa<CallBase>(user) && !isa<IntrinsicInst>(user))
          return true;
        if (isa<GetElementPtrInst, PHINode, SelectInst>(user) &&
            known.insert(user).second)
          pending.push_back(user);
      }
    return false;
  }

  static bool isLifetimeStart(const User *user) {
    const auto *call = dyn_cast<IntrinsicInst>(user);
    return call && call->getIntrinsicID() == Intrinsic::lifetime_start;
  }

  void at(Instruction &instruction, Instruction *before) {
    source = &instruction;
    builder.SetInsertPoint(before);
  }

  void after(Instruction &instruction) {
    auto *invoke = dyn_cast<InvokeInst>(&instruction);
    if (!invoke) {
      // Lowering moves variables to the top of the function.
      Instruction *next = instruction.getNextNode();
      while (isa<AllocaInst>(next))
        next = next->getNextNode();
      return at(instruction, next);
    }
    BasicBlock *next = invoke->getNormalDest();
    if (!next->getSinglePredecessor())
      next = SplitEdge(invoke->getParent(), next);
    at(instruction, &*next->getFirstInsertionPt());
  }

  Value *sizeOf(Type *type) {
    return builder.getInt64(layout.getTypeStoreSize(type).getKnownMinValue());
  }
  Value *widen(Value *number) {
    return builder.CreateZExtOrTrunc(number, builder.getInt64Ty());
  }
  Value *onlyIf(Value *condition, Value *bytes) {
    return builder.CreateSelect(condition, bytes,
                                Constant::getNullValue(bytes->getType()));
  }

  bool mayBeShared(Value *address) const {
    if (address->getType() != PointerType::getUnqual(address->getContext()) ||
        address->isSwiftError())
      return false;
    const Value *object = getUnderlyingObject(address);
    if (const auto *global = dyn_cast<GlobalVariable>(object))
      return !global->isConstant() &&
             !global->getName().starts_with("__llvm") &&
             !global->getName().starts_with("__profc");
    return !confined.contains(object);
  }

  void add(MemoryEvent::Kind kind, Value *address, Value *bytes,
           Align alignment = {}) {
    if (mayBeShared(address) && (!bytes || bytes->getType()->isIntegerTy()))
      events.push_back({kind, source, &*builder.GetInsertPoint(), address,
                        bytes ? widen(bytes) : nullptr, alignment});
  }

  /// `addresses` is a vector of them, or that of the first lane.
  void addLanes(MemoryEvent::Kind kind, Value *addresses, Type *type,
                Value *mask) {
    auto *vector = cast<FixedVectorType>(type);
    Type *element = vector->getElementType();
    for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
      Value *address =
          addresses->getType()->isVectorTy()
              ? builder.CreateExtractElement(addresses, lane)
              : builder.CreateConstGEP1_32(element, addresses, lane);
      add(kind, address,
          onlyIf(builder.CreateExtractElement(mask, lane), sizeOf(element)));
    }
  }

  /// A write is noted before it can be seen, so the read that sees it has to be
  /// noted afterwards.
  void addRead(LoadInst &load) {
    if (load.isAtomic() || load.isVolatile())
      after(load);
    else if (const APInt lanes = usedLanes(load); !lanes.isAllOnes())
      return addRuns(load, lanes);
    add(MemoryEvent::Read, load.getPointerOperand(), sizeOf(load.getType()),
        load.getAlign());
  }

  void addRuns(LoadInst &load, const APInt &lanes) {
    const uint64_t laneBytes =
        layout.getTypeStoreSize(load.getType()->getScalarType());
    for (unsigned first = 0; first < lanes.getBitWidth(); ++first) {
      const unsigned count = lanes.lshr(first).countr_one();
      const uint64_t offset = first * laneBytes;
      if (count)
        add(MemoryEvent::Read,
            builder.CreatePtrAdd(load.getPointerOperand(),
                                 builder.getInt64(offset)),
            builder.getInt64(count * laneBytes),
            commonAlignment(load.getAlign(), offset));
      first += count;
    }
  }

  /// A program may have a function of its own by the name of libc's.
  static bool isTransfer(CallBase &call, Value *itemBytes, Value *items) {
    const Function *callee = call.getCalledFunction();
    return callee && callee->isDeclarationForLinker() &&
           call.getType()->isIntegerTy(64) &&
           itemBytes->getType() == call.getType() &&
           items->getType() == call.getType();
  }

  /// `call` returns how many of the `items` it has put in `buffer`, or -1. For
  /// a datagram that did not fit, it may return more.
  void addInput(CallBase &call, Value *buffer, Value *itemBytes, Value *items) {
    if (!isTransfer(call, itemBytes, items))
      return;
    after(call);
    Value *done = builder.CreateBinaryIntrinsic(
        Intrinsic::umin, onlyIf(builder.CreateIsNotNeg(&call), &call), items);
    add(MemoryEvent::Write, buffer, builder.CreateMul(done, itemBytes));
  }

  /// This is noted beforehand, as it may wake a thread that reuses the buffer.
  void addOutput(CallBase &call, Value *buffer, Value *itemBytes,
                 Value *items) {
    if (isTransfer(call, itemBytes, items))
      add(MemoryEvent::Read, buffer, builder.CreateMul(items, itemBytes));
  }

  void forgetVariable(AllocaInst &variable) {
    if (!confined.contains(&variable))
      add(MemoryEvent::Forget, &variable,
          builder.CreateMul(widen(variable.getArraySize()),
                            builder.getInt64(layout.getTypeAllocSize(
                                variable.getAllocatedType()))));
  }

  /// Covers `malloc`, `new`, and whatever else is declared with `alloc_size`.
  void visitAllocation(CallBase &call) {
    const Attribute attribute = call.getFnAttr(Attribute::AllocSize);
    if (!attribute.isValid() || !call.getType()->isPointerTy())
      return;
    after(call);
    const auto [size, count] = attribute.getAllocSizeArgs();
    Value *bytes = widen(call.getArgOperand(size));
    if (count)
      bytes = builder.CreateMul(bytes, widen(call.getArgOperand(*count)));
    // A block that is resized in place keeps what was written in it.
    if (Value *old = call.getArgOperand(0); old->getType() == call.getType())
      bytes = onlyIf(builder.CreateICmpNE(old, &call), bytes);
    add(MemoryEvent::Forget, &call, bytes);
  }

  const DataLayout &layout;
  IRBuilder<> builder;
  SmallPtrSet<const Value *, 16> confined;
  Instruction *body = nullptr, *source = nullptr;
};

} // namespace

std::vector<MemoryEvent> findMemoryEvents(Function &function) {
  return std::move(EventFinder(function).events);
}

} // namespace bough
