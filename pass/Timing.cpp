#include "pass/Timing.h"

#include "abi/Measures.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bough {

Value *startClock(IRBuilder<> &builder) {
  CallInst *call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          BOUGH_TIME_ENTER,
          StructType::get(builder.getInt64Ty(), builder.getPtrTy())));
  call->setDoesNotThrow();
  call->setCannotMerge();
  return call;
}

void stopClock(IRBuilder<> &builder, Value *clock) {
  builder
      .CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
                      BOUGH_TIME_EXIT, builder.getVoidTy(),
                      builder.getInt64Ty(), builder.getPtrTy()),
                  {builder.CreateExtractValue(clock, 0),
                   builder.CreateExtractValue(clock, 1)})
      ->setDoesNotThrow();
}

void stopClockOnExits(Instruction &clock, BasicBlock &recursionHeader) {
  for (BasicBlock &block : *clock.getFunction()) {
    Instruction *exit = block.getTerminator();
    const bool recurses =
        !block.isEntryBlock() && block.getSingleSuccessor() == &recursionHeader;
    if (!recurses && !isa<ReturnInst, ResumeInst>(exit))
      continue;
    // Every other return follows the store that restores the context ID.
    if (auto *jump = dyn_cast_or_null<CallInst>(exit->getPrevNode());
        jump && !recurses && jump->isTailCall())
      exit = jump;
    IRBuilder<> builder(exit);
    stopClock(builder, &clock);
  }
}

} // namespace bough
