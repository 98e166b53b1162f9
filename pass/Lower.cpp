#include "abi/Measures.h"
#include "pass/Descriptors.h"
#include "pass/Diagnostics.h"
#include "pass/Effects.h"
#include "pass/Lines.h"
#include "pass/Mode.h"
#include "pass/Notices.h"
#include "pass/Passes.h"
#include "pass/Sharing.h"
#include "pass/TailCalls.h"
#include "pass/Timing.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <deque>

using namespace llvm;

namespace bough {
namespace {

/// Whether the instruction may run code outside the function. Without a slot,
/// the time spent there would go to whichever call came before.
bool needsSlot(const Instruction &instruction) {
  constexpr uint64_t LargestInlineCopy = 128;
  if (const auto *copy = dyn_cast<MemIntrinsic>(&instruction)) {
    const auto *length = dyn_cast<ConstantInt>(copy->getLength());
    return !length || length->getValue().ugt(LargestInlineCopy);
  }
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction)) {
    using namespace Intrinsic;
    return is_contained(
        {pow, powi, exp, exp2, exp10, log, log2, log10, sin, cos, tan},
        static_cast<IndependentIntrinsics>(intrinsic->getIntrinsicID()));
  }
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call ? !call->isInlineAsm()
              : instruction.getOpcode() == Instruction::FRem;
}

/// Lowers one function.
class Lowering {
public:
  Lowering(Function &function, FrameTable &frames, SourceLineTable &lines,
           FunctionAnalysisManager &analyses)
      : function(function), module(*function.getParent()),
        descriptor(function, frames) {
    for (Instruction &instruction : instructions(function)) {
      if (const auto increment = asIncrement(instruction))
        increments.emplace_back(&instruction,
                                descriptor.counter(increment->counter));
      else if (needsSlot(instruction))
        calls.emplace_back(&instruction, descriptor.slot(instruction));
    }
    if (mode() == abi::Mode::Sharing && isNeeded())
      sharing.plan(function, descriptor, lines, analyses);
    if (mode() == abi::Mode::Timed && isNeeded())
      clockSlot = descriptor.ownSlot();
  }

  bool isNeeded() const {
    return descriptor.hasFrames() && !(increments.empty() && calls.empty());
  }

  /// Without `restoreOnUnwind`, whoever catches has to be instrumented.
  void run(FunctionAnalysisManager &analyses, bool optimize,
           bool restoreOnUnwind) {
    if (!descriptor.fitsBlock())
      return diagnose(function.getContext(), DS_Error,
                      function.getName() + " is too large to measure; list it "
                                           "for --bough-ignore");
    enter();
    sharing.insert(block);
    Instruction *clock = clockSlot ? startOwnClock() : nullptr;
    for (const auto &[increment, counter] : increments)
      count(*increment, counter);
    for (const auto &[call, index] : calls) {
      IRBuilder<> builder(call);
      setCurrent(builder, inBlock(builder, abi::slotOffset(index)));
    }

    BasicBlock *entry = &function.getEntryBlock();
    resumeTailCalls(function, analyses, optimize);
    if (calls.empty() && !clock)
      return;
    // Each round of what was a recursion enters through another slot.
    if (entry != &function.getEntryBlock()) {
      IRBuilder<> builder(function.getEntryBlock().getTerminator());
      slot = getCurrent(builder);
    }
    if ((restoreOnUnwind || clock) && !function.doesNotThrow())
      addCleanup(analyses);
    else
      leave(analyses);
    if (clock)
      stopClockOnExits(*clock, *entry);
  }

  Function &function;

private:
  using Use = std::pair<Instruction *, unsigned>;

  template <typename T>
  static T *unsanitized(T *access) {
    access->setNoSanitizeMetadata();
    return access;
  }

  /// Is used directly, not through `llvm.threadlocal.address`, so that no
  /// thread's address for it is kept across a call: a fiber may come back on
  /// another.
  GlobalVariable *current() const {
    if (GlobalVariable *known = module.getNamedGlobal(BOUGH_CURRENT))
      return known;
    return new GlobalVariable(
        module, PointerType::getUnqual(module.getContext()), false,
        GlobalValue::ExternalLinkage, nullptr, BOUGH_CURRENT, nullptr,
        GlobalValue::InitialExecTLSModel);
  }

  // These are volatile because signal handlers read the context ID.
  Value *getCurrent(IRBuilder<> &builder) const {
    return unsanitized(
        builder.CreateLoad(builder.getPtrTy(), current(), true, "slot"));
  }
  void setCurrent(IRBuilder<> &builder, Value *value) const {
    unsanitized(builder.CreateStore(value, current(), true));
  }

  Value *inBlock(IRBuilder<> &builder, int64_t offset) const {
    return builder.CreatePtrAdd(
        block, ConstantInt::getSigned(builder.getInt64Ty(), offset));
  }

  Value *callMiss(IRBuilder<> &builder, Constant *constant) const {
    Type *pointer = builder.getPtrTy();
    FunctionCallee miss =
        module.getOrInsertFunction(BOUGH_MISS, pointer, pointer, pointer);
    auto *declaration = cast<Function>(miss.getCallee());
    declaration->setCallingConv(CallingConv::PreserveMost);
    declaration->setDoesNotThrow();
    // The dynamic linker's resolver would not keep that convention.
    declaration->addFnAttr(Attribute::NonLazyBind);
    CallInst *call = builder.CreateCall(miss, {slot, constant});
    call->setCallingConv(CallingConv::PreserveMost);
    return call;
  }

  void enter() {
    BasicBlock &entry = function.getEntryBlock();
    const BasicBlock::iterator first = entry.getFirstNonPHIOrDbgOrAlloca();
    for (Instruction &instruction :
         make_early_inc_range(make_range(first, entry.end())))
      if (auto *variable = dyn_cast<AllocaInst>(&instruction);
          variable && variable->isStaticAlloca())
        variable->moveBefore(entry, first);

    IRBuilder<> builder(&entry, first);
    DebugLoc location;
    if (DISubprogram *subprogram = function.getSubprogram())
      location = DILocation::get(function.getContext(), 0, 0, subprogram);
    builder.SetCurrentDebugLocation(location);

    const auto [constant, key] = descriptor.emit();
    slot = getCurrent(builder);
    // Is read once: a handler or a fiber may change the slot at any time.
    Value *cached = unsanitized(
        builder.CreateLoad(builder.getPtrTy(), slot, true, "cached"));
    Value *cachedKey =
        unsanitized(builder.CreateLoad(builder.getInt64Ty(), cached, "key"));
    Instruction *missed = SplitBlockAndInsertIfThen(
        builder.CreateICmpNE(cachedKey, builder.getInt64(key)), first, false,
        MDBuilder(function.getContext()).createUnlikelyBranchWeights());
    builder.SetInsertPoint(missed);
    builder.SetCurrentDebugLocation(location);
    Value *found = callMiss(builder, constant);

    BasicBlock *body = missed->getSuccessor(0);
    builder.SetInsertPoint(body, body->begin());
    block = builder.CreatePHI(builder.getPtrTy(), 2, "block");
    block->addIncoming(cached, &entry);
    block->addIncoming(found, missed->getParent());
  }

  Instruction *startOwnClock() const {
    IRBuilder<> builder(block->getNextNode());
    setCurrent(builder, inBlock(builder, abi::slotOffset(*clockSlot)));
    return cast<Instruction>(startClock(builder));
  }

  void count(Instruction &increment, unsigned counter) const {
    IRBuilder<> builder(&increment);
    Value *address = inBlock(builder, abi::counterOffset(counter));
    Value *old = unsanitized(builder.CreateLoad(builder.getInt64Ty(), address));
    unsanitized(builder.CreateStore(
        builder.CreateAdd(old, asIncrement(increment)->amount), address));
    increment.eraseFromParent();
  }

  /// Restores the context ID on each way out, and returns the jumps, which
  /// cannot.
  SmallPtrSet<const CallInst *, 4> leave(FunctionAnalysisManager &analyses) {
    const auto tailCalls = recursiveTailCalls(function, analyses);
    for (BasicBlock &exit : function) {
      if (isa<ReturnInst, ResumeInst>(exit.getTerminator()) &&
          !exit.getTerminatingMustTailCall()) {
        IRBuilder<> builder(exit.getTerminator());
        setCurrent(builder, slot);
      }
    }
    SmallPtrSet<const CallInst *, 4> jumps;
    for (CallInst *call : tailCalls)
      jumps.insert(jumpIfAllowed(*call));
    return jumps;
  }

  CallInst *jumpIfAllowed(CallInst &call) const {
    IRBuilder<> builder(&call);
    Value *flags = unsanitized(builder.CreateLoad(
        builder.getInt32Ty(), inBlock(builder, abi::FlagsOffset)));
    Instruction *end = SplitBlockAndInsertIfThen(
        builder.CreateIsNotNull(builder.CreateAnd(flags, abi::MayTailCall)),
        call.getIterator(), /*Unreachable=*/true);
    builder.SetInsertPoint(end);
    auto *jump = builder.Insert(cast<CallInst>(call.clone()));
    builder.CreateRet(function.getReturnType()->isVoidTy() ? nullptr : jump);
    end->eraseFromParent();
    return jump;
  }

  /// Makes every exception that passes through the function stop there.
  void addCleanup(FunctionAnalysisManager &analyses) {
    const auto jumps = leave(analyses);
    SmallVector<CallInst *> throwing;
    for (Instruction &instruction : instructions(function)) {
      if (auto *pad = dyn_cast<LandingPadInst>(&instruction))
        pad->setCleanup(true);
      else if (auto *call = dyn_cast<CallInst>(&instruction);
               call && !call->doesNotThrow() && !call->isMustTailCall() &&
               !call->isInlineAsm() && !isa<IntrinsicInst>(call) &&
               !jumps.contains(call))
        throwing.push_back(call);
    }
    if (throwing.empty())
      return;

    auto *cleanup =
        BasicBlock::Create(function.getContext(), "restore", &function);
    IRBuilder<> builder(cleanup);
    // This one runs cleanups for any language, and needs no C++ library.
    if (!function.hasPersonalityFn())
      function.setPersonalityFn(
          cast<Constant>(module
                             .getOrInsertFunction(
                                 "__gcc_personality_v0",
                                 FunctionType::get(builder.getInt32Ty(), true))
                             .getCallee()));
    LandingPadInst *pad = builder.CreateLandingPad(
        StructType::get(builder.getPtrTy(), builder.getInt32Ty()), 0);
    pad->setCleanup(true);
    setCurrent(builder, slot);
    builder.CreateResume(pad);
    for (CallInst *call : reverse(throwing))
      changeToInvokeAndSplitBasicBlock(call, cleanup);
  }

  Module &module;
  DescriptorBuilder descriptor;
  SharingChecks sharing;
  SmallVector<Use> increments, calls;
  std::optional<unsigned> clockSlot;
  Value *slot = nullptr;
  PHINode *block = nullptr;
};

/// Makes the module's lines known when it loads, since some will never run.
class LineDeclaration {
public:
  LineDeclaration(Module &module, FrameTable &frames)
      : constructor(*createSanitizerCtor(module, "__bough_declare_lines")),
        descriptor(constructor, frames) {
    descriptor.declare(marksOfCounter(module, AllLinesCounter));
  }

  void emit() {
    Module &module = *constructor.getParent();
    IRBuilder<> builder(constructor.getEntryBlock().getTerminator());
    builder.CreateCall(module.getOrInsertFunction(BOUGH_DECLARE,
                                                  builder.getVoidTy(),
                                                  builder.getPtrTy()),
                       descriptor.emit().first);
    appendToGlobalCtors(module, &constructor, /*Priority=*/2);
  }

private:
  Function &constructor;
  DescriptorBuilder descriptor;
};

} // namespace

PreservedAnalyses LowerPass::run(Module &module,
                                 ModuleAnalysisManager &analyses) {
  if (stageOf(module) != Stage::Marked)
    return PreservedAnalyses::all();

  FunctionAnalysisManager &perFunction = functionAnalyses(module, analyses);
  if (mode() == abi::Mode::Lines && optimize)
    for (Function &function : module)
      countBeforeTailCalls(function, perFunction);
  noticeCalls(module);
  addEffects(module, analyses, MemoryEffects::unknown());

  // All frames have to be known before the first descriptor can refer to them.
  FrameTable frames(module);
  SourceLineTable sourceLines(module);
  std::deque<Lowering> lowerings;
  SmallPtrSet<const Function *, 32> instrumented;
  for (Function &function : module) {
    if (lowerings.emplace_back(function, frames, sourceLines, perFunction)
            .isNeeded())
      instrumented.insert(&function);
    else
      lowerings.pop_back();
  }

  if (mode() == abi::Mode::Lines)
    LineDeclaration(module, frames).emit();

  const auto hasOnlyInstrumentedCallers = [&](const Function &function) {
    return function.hasLocalLinkage() &&
           all_of(function.uses(), [&](const llvm::Use &use) {
             const auto *call = dyn_cast<CallBase>(use.getUser());
             return call && call->isCallee(&use) && !call->isMustTailCall() &&
                    instrumented.contains(call->getFunction());
           });
  };

  for (Lowering &lowering : lowerings)
    lowering.run(perFunction, optimize,
                 !hasOnlyInstrumentedCallers(lowering.function));
  for (Function &function : module)
    resumeTailCalls(function, perFunction, optimize);

  setStage(module, Stage::Lowered);
  return PreservedAnalyses::none();
}

} // namespace bough
