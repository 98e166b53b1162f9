#include "pass/Restore.h"

#include "abi/Descriptor.h"
#include "pass/Compat.h"
#include "pass/TailCalls.h"
#include "pass/Target.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace bough {
namespace {

using Blocks = df_iterator_default_set<BasicBlock *, 32>;

/// Adds `block` and all after it, but goes through none that are there already.
void addFollowing(Blocks &blocks, BasicBlock *block) {
  for ([[maybe_unused]] BasicBlock *added : depth_first_ext(block, blocks))
    continue;
}

void addPreceding(Blocks &blocks, BasicBlock *block) {
  for ([[maybe_unused]] BasicBlock *added :
       inverse_depth_first_ext(block, blocks))
    continue;
}

/// Finds the blocks during which the context ID may differ from its value on
/// entry: those between two calls, and those after a call from which the
/// function cannot return. A path that returns enters this set at most once, so
/// it is enough to save and restore at its border. Returns nothing if no path
/// avoids the calls, or if the border cannot be instrumented.
std::optional<Blocks> blocksAmidCalls(Function &function,
                                      ArrayRef<Instruction *> calls) {
  Blocks returning, callFree, afterAny, after, before, amid;
  for (Instruction *call : calls)
    callFree.insert(call->getParent());
  for (BasicBlock &block : function) {
    // The edges of these cannot be split.
    if (isa<IndirectBrInst, CallBrInst>(block.getTerminator()))
      return std::nullopt;
    if (isa<ReturnInst>(block.getTerminator())) {
      addPreceding(returning, &block);
      addPreceding(callFree, &block);
    }
  }
  if (!callFree.contains(&function.getEntryBlock()) ||
      function.callsFunctionThatReturnsTwice())
    return std::nullopt;

  for (Instruction *call : calls) {
    addFollowing(afterAny, call->getParent());
    if (returning.contains(call->getParent())) {
      addFollowing(after, call->getParent());
      addPreceding(before, call->getParent());
    }
  }
  for (BasicBlock *block : afterAny)
    if (!returning.contains(block) ||
        (after.contains(block) && before.contains(block)))
      amid.insert(block);
  return amid;
}

class Restorer {
public:
  Restorer(Function &function, Entry entry)
      : function(function), entry(entry) {}

  void restoreAtExits(const Blocks *within) {
    for (BasicBlock &exit : function)
      if (isa<ReturnInst, ResumeInst>(exit.getTerminator()) &&
          !exit.getTerminatingMustTailCall() &&
          (!within || within->contains(&exit)))
        restore(exit.getTerminator());
  }

  void restoreAround(const Blocks &amid) {
    BasicBlock &first = function.getEntryBlock();
    IRBuilder<> builder(&first, first.begin());
    saved = builder.CreateAlloca(builder.getPtrTy(), nullptr, "saved");
    restoreAtExits(&amid);

    SmallVector<std::pair<BasicBlock *, SmallVector<BasicBlock *, 2>>> borders;
    for (BasicBlock &block : function) {
      SmallSetVector<BasicBlock *, 2> across;
      for (BasicBlock *from : predecessors(&block))
        if (amid.contains(from) != amid.contains(&block))
          across.insert(from);
      if (!across.empty())
        borders.emplace_back(&block, across.takeVector());
    }
    for (auto &[block, across] : borders) {
      BasicBlock *between =
          all_of(predecessors(block),
                 [&](BasicBlock *from) { return is_contained(across, from); })
              ? block
              : SplitBlockPredecessors(block, across, ".border");
      builder.SetInsertPoint(between, between->getFirstInsertionPt());
      if (amid.contains(block))
        builder.CreateStore(getCurrent(builder), saved);
      else
        restore(&*builder.GetInsertPoint());
    }
  }

  /// Gives a tail call a second copy that is a real jump, and so cannot restore
  /// the context ID. The flags of the block decide at run time which of the two
  /// is taken.
  void jumpIfAllowed(CallInst &call, bool mayHaveUnknownCaller) {
    IRBuilder<> builder(&call);
    Value *flags = unsanitized(builder.CreateLoad(
        builder.getInt32Ty(), inBlock(builder, entry.block, abi::FlagsOffset)));
    const auto hasAny = [&](uint32_t wanted) {
      return builder.CreateIsNotNull(builder.CreateAnd(flags, wanted));
    };
    Instruction *end = SplitBlockAndInsertIfThen(
        hasAny(abi::MayTailCall | abi::UnknownCaller), call.getIterator(),
        /*Unreachable=*/true);
    builder.SetInsertPoint(end);
    builder.SetCurrentDebugLocation(call.getDebugLoc());
    if (mayHaveUnknownCaller) {
      Value *isUnknown = hasAny(abi::UnknownCaller);
      callUnlessCallerRestores(call, isUnknown, *end);
      builder.SetInsertPoint(end);
    }
    returnResult(builder, builder.Insert(call.clone()));
    end->eraseFromParent();
  }

  /// Makes every exception that passes through the function run a cleanup that
  /// restores the context ID.
  void addCleanup(ArrayRef<Instruction *> calls) {
    for (BasicBlock &block : function)
      if (LandingPadInst *pad = block.getLandingPadInst())
        pad->setCleanup(true);
    SmallVector<CallInst *> throwing;
    for (Instruction *instruction :
         concat<Instruction *const>(calls, addedCalls))
      if (auto *call = dyn_cast<CallInst>(instruction);
          call && !call->doesNotThrow() && !call->isMustTailCall() &&
          !isa<IntrinsicInst>(call))
        throwing.push_back(call);
    if (throwing.empty())
      return;

    auto *cleanup =
        BasicBlock::Create(function.getContext(), "restore", &function);
    IRBuilder<> builder(cleanup);
    // This one runs cleanups for any language, and needs no C++ library.
    if (!function.hasPersonalityFn())
      function.setPersonalityFn(
          cast<Constant>(function.getParent()
                             ->getOrInsertFunction(
                                 "__gcc_personality_v0",
                                 FunctionType::get(builder.getInt32Ty(), true))
                             .getCallee()));
    LandingPadInst *pad = builder.CreateLandingPad(
        StructType::get(builder.getPtrTy(), builder.getInt32Ty()), 0);
    pad->setCleanup(true);
    restore(builder.CreateResume(pad));
    for (CallInst *call : reverse(throwing))
      changeToInvokeAndSplitBasicBlock(call, cleanup);
  }

  void finish() const {
    if (!saved)
      return;
    DominatorTree dominators(function);
    PromoteMemToReg(saved, dominators);
  }

private:
  void returnResult(IRBuilder<> &builder, Value *result) const {
    builder.CreateRet(function.getReturnType()->isVoidTy() ? nullptr : result);
  }

  /// Handles a recursion that may pass through uninstrumented code. If that
  /// code has called this function, it needs the context ID restored, so we
  /// must not jump. If it has jumped here, the program may rely on the stack
  /// not growing, so we must.
  ///
  /// The first round therefore makes a real call, and notes its stack pointer
  /// in `BOUGH_TAIL_FRAME`. A later round whose caller's stack pointer is that
  /// same one has been reached only by jumps. It can jump too, since the first
  /// round will restore.
  void callUnlessCallerRestores(CallInst &call, Value *isUnknown,
                                Instruction &jump) {
    IRBuilder<> builder(&jump);
    Value *outer = loadThreadLocal(builder, BOUGH_TAIL_FRAME);
    Value *callersStack =
        Target::of(*function.getParent())->callersStack(builder);
    Instruction *end = SplitBlockAndInsertIfThen(
        builder.CreateAnd(isUnknown, builder.CreateICmpNE(outer, callersStack)),
        jump.getIterator(), /*Unreachable=*/true,
        weightsIfUsually(false, function.getContext()));
    builder.SetInsertPoint(end);
    storeThreadLocal(builder, BOUGH_TAIL_FRAME, builder.CreateStackSave());
    auto *real = cast<CallInst>(builder.Insert(call.clone()));
    real->setTailCall(false);
    real->setDebugLoc(call.getDebugLoc());
    addedCalls.push_back(real);
    storeThreadLocal(builder, BOUGH_TAIL_FRAME, outer);
    restore(end);
    returnResult(builder, real);
    end->eraseFromParent();
  }

  void restore(Instruction *before) const {
    IRBuilder<> builder(before);
    setCurrent(builder, saved ? builder.CreateLoad(builder.getPtrTy(), saved)
                              : entry.slot);
  }

  Function &function;
  const Entry entry;
  SmallVector<Instruction *> addedCalls;
  AllocaInst *saved = nullptr; ///< Stands in for the entry's slot.
};

} // namespace

void restoreCurrent(Function &function, Entry entry,
                    ArrayRef<Instruction *> calls, RestoreOptions options,
                    FunctionAnalysisManager &analyses) {
  const auto tailCalls = recursiveTailCalls(function, analyses);
  Restorer restorer(function, entry);
  if (const auto amid =
          options.aroundCalls ? blocksAmidCalls(function, calls) : std::nullopt)
    restorer.restoreAround(*amid);
  else
    restorer.restoreAtExits(nullptr);
  for (CallInst *call : tailCalls)
    restorer.jumpIfAllowed(*call, options.onUnwind);
  if (options.onUnwind && !function.doesNotThrow())
    restorer.addCleanup(calls);
  restorer.finish();
}

} // namespace bough
