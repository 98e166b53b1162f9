#include "pass/Notices.h"

#include "abi/Measures.h"
#include "abi/Signals.h"
#include "abi/Teams.h"
#include "pass/Target.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace bough {
namespace {

/// These end the process image unless they fail.
constexpr StringRef MayFail[] = {"daemon",  "execl",  "execle",   "execlp",
                                 "execv",   "execve", "execveat", "execvp",
                                 "execvpe", "fexecve"};

void notify(IRBuilder<> &builder, StringRef notice,
            ArrayRef<Value *> arguments = {}) {
  const auto types = to_vector(
      map_range(arguments, [](Value *value) { return value->getType(); }));
  builder
      .CreateCall(
          builder.GetInsertBlock()->getModule()->getOrInsertFunction(
              notice, FunctionType::get(builder.getVoidTy(), types, false)),
          arguments)
      ->setDoesNotThrow();
}

SmallVector<CallBase *> callsTo(Module &module, ArrayRef<StringRef> names) {
  SmallVector<CallBase *> calls;
  for (const StringRef name : names)
    if (Function *callee = module.getFunction(name);
        callee && callee->isDeclaration())
      for (User *user : callee->users())
        if (auto *call = dyn_cast<CallBase>(user);
            call && call->getCalledOperand() == callee)
          calls.push_back(call);
  return calls;
}

void noticeBefore(Module &module, StringRef notice,
                  ArrayRef<StringRef> callees) {
  for (CallBase *call : callsTo(module, callees)) {
    IRBuilder<> builder(call);
    notify(builder, notice);
  }
}

void noticeAfter(Module &module, StringRef notice,
                 ArrayRef<StringRef> callees) {
  for (CallBase *call : callsTo(module, callees)) {
    if (call->isMustTailCall())
      continue;
    IRBuilder<> builder(placeAfter(*call));
    builder.SetCurrentDebugLocation(call->getDebugLoc());
    notify(builder, notice);
  }
}

/// Surrounds each call that starts a thread with notices. The first argument of
/// all these functions points at where the thread's handle will be stored.
void noticeSpawns(Module &module) {
  for (CallBase *call :
       callsTo(module, {"pthread_create", "thrd_create",
                        "_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_"
                        "StateESt14default_deleteIS1_EEPFvvE"})) {
    if (call->arg_empty() || call->isMustTailCall() ||
        !call->getArgOperand(0)->getType()->isPointerTy())
      continue;
    IRBuilder<> builder(call);
    notify(builder, BOUGH_SPAWNING);
    builder.SetInsertPoint(placeAfter(*call));
    builder.SetCurrentDebugLocation(call->getDebugLoc());
    notify(builder, BOUGH_SPAWNED, call->getArgOperand(0));
  }
}

/// A function that takes a team's creator after the arguments of `region`. It
/// joins that team, and then runs the region.
Function *joinerOf(Function &region) {
  IRBuilder<> builder(region.getContext());
  SmallVector<Type *> types(region.getFunctionType()->params());
  types.push_back(builder.getInt64Ty());
  Function *joiner = Function::createWithDefaultAttr(
      FunctionType::get(builder.getVoidTy(), types, false),
      GlobalValue::InternalLinkage, region.getAddressSpace(),
      "__bough_join." + region.getName(), region.getParent());
  builder.SetInsertPoint(BasicBlock::Create(region.getContext(), "", joiner));
  auto arguments = to_vector_of<Value *>(make_pointer_range(joiner->args()));
  notify(builder, BOUGH_JOINING_TEAM, arguments.pop_back_val());
  CallInst *call = builder.CreateCall(&region, arguments);
  call->setIsNoInline();
  builder.CreateRetVoid();
  return joiner;
}

/// Tells the workers of an OpenMP region which context began it; see
/// abi/Teams.h.
///
/// The functions that begin a region take a location, a count, the region's
/// function, and then that many words. Every thread of the team passes the
/// words on to the function, after two of its own. We add the creator as one
/// more word, and substitute a function that takes it off again.
void noticeTeams(Module &module) {
  constexpr unsigned CountIndex = 1, RegionIndex = 2;
  for (CallBase *call :
       callsTo(module, {"__kmpc_fork_call", "__kmpc_fork_teams"})) {
    if (call->arg_size() <= RegionIndex || !call->getFunctionType()->isVarArg())
      continue;
    const auto *count = dyn_cast<ConstantInt>(call->getArgOperand(CountIndex));
    auto *region = dyn_cast<Function>(call->getArgOperand(RegionIndex));
    if (!count || !region || !isa<CallInst>(call) ||
        region->arg_size() != count->getZExtValue() + 2 ||
        region->arg_size() != call->arg_size() - 1)
      continue;
    IRBuilder<> builder(call);
    CallInst *creator = builder.CreateCall(
        module.getOrInsertFunction(BOUGH_FORMING_TEAM, builder.getInt64Ty()));
    creator->setDoesNotThrow();
    SmallVector<Value *> arguments(call->args());
    arguments[CountIndex] =
        ConstantInt::get(count->getType(), count->getZExtValue() + 1);
    arguments[RegionIndex] = joinerOf(*region);
    arguments.push_back(creator);
    CallInst *longer = builder.CreateCall(call->getFunctionType(),
                                          call->getCalledOperand(), arguments);
    longer->setAttributes(call->getAttributes());
    longer->copyMetadata(*call);
    call->eraseFromParent();
  }
}

/// Shows the runtime each seccomp filter before it is installed.
void noticeFilters(Module &module) {
  constexpr uint64_t SetSeccomp = 22;
  const Target::SystemCalls numbers = Target::of(module)->systemCalls();
  for (CallBase *call : callsTo(module, {"prctl", "syscall"})) {
    IRBuilder<> builder(call);
    SmallVector<Value *, 4> words;
    if (call->getCalledOperand()->getName() == "prctl")
      words.push_back(builder.getInt64(numbers.prctl));
    append_range(words, call->args());
    words.resize(4, builder.getInt64(0));
    const auto mayBe = [&](unsigned index, uint64_t value) {
      const auto *constant = dyn_cast<ConstantInt>(words[index]);
      return !constant || constant->equalsInt(value);
    };
    if (!(mayBe(0, numbers.seccomp) ||
          (mayBe(0, numbers.prctl) && mayBe(1, SetSeccomp))) ||
        !all_of(words,
                [](Value *word) { return word->getType()->isIntOrPtrTy(); }))
      continue;
    for (Value *&word : words)
      word = word->getType()->isPointerTy()
                 ? builder.CreatePtrToInt(word, builder.getInt64Ty())
                 : builder.CreateZExtOrTrunc(word, builder.getInt64Ty());
    notify(builder, BOUGH_BEFORE_SYSTEM_CALL, words);
  }
  for (CallBase *call : callsTo(module, {"seccomp_load"})) {
    if (call->arg_size() != 1 ||
        !call->getArgOperand(0)->getType()->isPointerTy())
      continue;
    IRBuilder<> builder(call);
    FunctionCallee exportTo =
        module.getOrInsertFunction("seccomp_export_bpf", builder.getInt32Ty(),
                                   builder.getPtrTy(), builder.getInt32Ty());
    notify(builder, BOUGH_BEFORE_SECCOMP_LOAD,
           {call->getArgOperand(0), exportTo.getCallee()});
  }
}

struct Allocator {
  StringRef name;
  /// A letter for each parameter: `f` is freed, `s` a factor of the size, `o`
  /// where the block is put, and `-` none of these.
  StringRef parameters;
};

constexpr Allocator Allocators[] = {
    {"malloc", "s"},    {"calloc", "ss"},        {"realloc", "fs"},
    {"memalign", "-s"}, {"aligned_alloc", "-s"}, {"posix_memalign", "o-s"},
    {"free", "f"}};

bool fits(const Function &function, StringRef parameters) {
  const bool returnsBlock =
      parameters.contains('s') && !parameters.contains('o');
  return function.arg_size() == parameters.size() &&
         returnsBlock == function.getReturnType()->isPointerTy() &&
         (!parameters.contains('o') ||
          function.getReturnType()->isIntegerTy()) &&
         all_of(function.args(), [&](const Argument &argument) {
           return StringRef("fo").contains(parameters[argument.getArgNo()])
                      ? argument.getType()->isPointerTy()
                      : argument.getType()->isIntegerTy(64);
         });
}

void noticeBlock(ReturnInst &exit, StringRef parameters) {
  IRBuilder<> builder(&exit);
  Function &function = *exit.getFunction();
  Value *bytes = builder.getInt64(1), *block = exit.getReturnValue();
  for (Argument &argument : function.args()) {
    if (parameters[argument.getArgNo()] == 's')
      bytes = builder.CreateMul(bytes, &argument);
    else if (parameters[argument.getArgNo()] == 'o')
      block = builder.CreateSelect(
          builder.CreateIsNull(block),
          builder.CreateLoad(builder.getPtrTy(), &argument),
          Constant::getNullValue(builder.getPtrTy()));
  }
  notify(builder, BOUGH_ALLOCATED,
         {block, bytes,
          builder.getInt32(static_cast<unsigned>(abi::Allocator::Program))});
}

} // namespace

Instruction *placeAfter(CallBase &call) {
  auto *invoke = dyn_cast<InvokeInst>(&call);
  return invoke ? SplitBlockPredecessors(invoke->getNormalDest(),
                                         invoke->getParent(), ".returned")
                      ->getTerminator()
                : call.getNextNode();
}

void noticeLeaving(Module &module) {
  noticeBefore(module, BOUGH_LEAVING, {"_exit", "_Exit", "quick_exit"});
  noticeBefore(module, BOUGH_LEAVING, MayFail);
}

void noticeCalls(Module &module) {
  noticeAfter(module, BOUGH_STAYING, MayFail);
  noticeBefore(module, BOUGH_CONFINING,
               {"setuid", "seteuid", "setreuid", "setresuid", "setfsuid",
                "chroot", "pivot_root", "setns"});
  noticeAfter(module, BOUGH_SIGNALS_CHANGED, {"sigaction", "sigaltstack"});
  noticeFilters(module);
  noticeSpawns(module);
  noticeTeams(module);
}

void noticeOwnAllocator(Module &module) {
  for (const auto &[name, parameters] : Allocators) {
    Function *function = module.getFunction(name);
    if (!function || function->isDeclarationForLinker() ||
        function->hasLocalLinkage() || !fits(*function, parameters))
      continue;
    if (parameters.starts_with("f")) {
      BasicBlock &entry = function->getEntryBlock();
      IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
      notify(builder, BOUGH_FREEING, function->getArg(0));
    }
    for (BasicBlock &block : *function)
      if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator());
          exit && parameters.contains('s') &&
          !block.getTerminatingMustTailCall())
        noticeBlock(*exit, parameters);
  }
}

} // namespace bough
