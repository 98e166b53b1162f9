#include "pass/Callees.h"

#include "abi/Calls.h"
#include "pass/Constants.h"
#include "pass/Descriptors.h"
#include "pass/Flow.h"
#include "pass/Target.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace bough {
namespace {

/// An operation on floating-point numbers that the maths library does.
struct Routine {
  StringRef operation; ///< The intrinsic's name, without "llvm." and types.
  StringRef forFloat, forDouble, forLongDouble;
};

#define ROUTINE(name) {#name, #name "f", #name, #name "l"}
constexpr Routine Routines[] = {
    ROUTINE(acos),
    ROUTINE(asin),
    ROUTINE(atan),
    ROUTINE(atan2),
    ROUTINE(cos),
    ROUTINE(cosh),
    ROUTINE(exp),
    ROUTINE(exp10),
    ROUTINE(exp2),
    ROUTINE(frexp),
    ROUTINE(ldexp),
    ROUTINE(llround),
    ROUTINE(log),
    ROUTINE(log10),
    ROUTINE(log2),
    ROUTINE(lround),
    ROUTINE(modf),
    ROUTINE(pow),
    ROUTINE(sin),
    ROUTINE(sincos),
    ROUTINE(sinh),
    ROUTINE(tan),
    ROUTINE(tanh),
    ROUTINE(ceil),
    ROUTINE(floor),
    ROUTINE(nearbyint),
    ROUTINE(rint),
    ROUTINE(round),
    ROUTINE(roundeven),
    ROUTINE(trunc),
    ROUTINE(fma),
    {"frem", "fmodf", "fmod", "fmodl"},
    {"powi", "__powisf2", "__powidf2", "__powixf2"}};
#undef ROUTINE

std::optional<ExternalCall> routineFor(StringRef operation,
                                       const Instruction &instruction) {
  const Routine *routine = find_if(
      Routines, [&](const Routine &it) { return it.operation == operation; });
  if (routine == std::end(Routines) ||
      (operation == "powi" && isa<Constant>(instruction.getOperand(1))))
    return std::nullopt;

  const Type *type = instruction.getOperand(0)->getType();
  const auto *vector = dyn_cast<FixedVectorType>(type);
  const unsigned lanes = vector ? vector->getNumElements() : 1;
  type = type->getScalarType();
  const Target &target = *Target::of(*instruction.getModule());
  if (target.isLongDouble(*type))
    return ExternalCall{operation == "powi" && type->isFP128Ty()
                            ? "__powitf2"
                            : routine->forLongDouble,
                        lanes};
  if (target.hasInstructionFor(operation, *instruction.getFunction()))
    return std::nullopt;
  if (type->isDoubleTy())
    return ExternalCall{routine->forDouble, lanes};
  if (type->isFloatTy())
    return ExternalCall{routine->forFloat, lanes};
  return std::nullopt;
}

/// Whether the code generator will replace the call by a few stores. It does so
/// for a small constant size, with stores as wide as a vector register.
bool isExpanded(const MemIntrinsic &call, const TargetTransformInfo &target,
                bool optimize) {
  if (is_contained({Intrinsic::memcpy_inline, Intrinsic::memset_inline},
                   call.getIntrinsicID()))
    return true;
  const auto *length = dyn_cast<ConstantInt>(call.getLength());
  if (!length)
    return false;
  const uint64_t storeBytes = std::max<uint64_t>(
      target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector) / 8,
      8);
  return length->getValue().ule(
      Target::of(*call.getModule())
          ->mostExpandedBytes(call, storeBytes, optimize));
}

/// Whether the code generator will replace a call of `memcmp` or `bcmp` by a
/// few loads, of which the last may overlap the one before.
bool isExpandedComparison(const CallBase &call, bool tellsOrder,
                          const TargetTransformInfo &target) {
  const auto *length = call.arg_size() == 3
                           ? dyn_cast<ConstantInt>(call.getArgOperand(2))
                           : nullptr;
  if (!length || call.getFunction()->hasMinSize())
    return false;
  const auto options = target.enableMemCmpExpansion(
      call.getFunction()->hasOptSize(),
      !tellsOrder || isOnlyUsedInZeroEqualityComparison(&call));
  return options && length->getValue().ule(options.MaxNumLoads *
                                           options.LoadSizes.front());
}

} // namespace

StringRef libraryFunctionFor(const MemIntrinsic &call) {
  return isa<MemSetInst>(call)    ? "memset"
         : isa<MemMoveInst>(call) ? "memmove"
                                  : "memcpy";
}

std::optional<ExternalCall> asExternalCall(Instruction &instruction,
                                           FunctionAnalysisManager &analyses,
                                           bool optimize) {
  if (instruction.getOpcode() == Instruction::FRem)
    return routineFor("frem", instruction);
  const auto *call = dyn_cast<CallBase>(&instruction);
  const auto *callee =
      call ? dyn_cast<Function>(call->getCalledOperand()) : nullptr;
  if (!callee || !callee->isDeclarationForLinker())
    return std::nullopt;

  Function &caller = *instruction.getFunction();
  const auto &target = analyses.getResult<TargetIRAnalysis>(caller);
  optimize &= !caller.hasOptNone();
  if (const auto *memory = dyn_cast<MemIntrinsic>(call)) {
    if (isExpanded(*memory, target, optimize))
      return std::nullopt;
    return ExternalCall{libraryFunctionFor(*memory)};
  }
  StringRef name = GlobalValue::dropLLVMManglingEscape(callee->getName());
  if (name.consume_front("llvm."))
    return routineFor(name.split('.').first, instruction);
  if (name.starts_with("__bough_"))
    return std::nullopt;
  if (optimize && !call->isNoBuiltin()) {
    // The processor takes square roots; the library only reports an error.
    if (name == "sqrt" || name == "sqrtf" ||
        (name == "sqrtl" && call->getType()->isX86_FP80Ty()))
      return std::nullopt;
    if ((name == "memcmp" || name == "bcmp") &&
        isExpandedComparison(*call, name == "memcmp", target))
      return std::nullopt;
  }
  return ExternalCall{name};
}

CallCounts countCalls(ArrayRef<Instruction *> calls,
                      FunctionAnalysisManager &analyses) {
  CallCounts counts{std::vector<CounterSum>(calls.size())};
  if (calls.empty())
    return counts;
  Function &function = *calls.front()->getFunction();
  DenseMap<const Instruction *, unsigned> indexes;
  for (const auto [index, call] : enumerate(calls))
    indexes[call] = index;

  // A counter says how often a place runs only if nothing else adds to it, and
  // unrolling and jump threading have copied some increments.
  DenseMap<unsigned, unsigned> copies;
  for (const Instruction &instruction : instructions(function))
    if (const auto increment = asIncrement(instruction))
      ++copies[increment->counter];
  const auto isCounter = [&](const Instruction &instruction) {
    const auto increment = asIncrement(instruction);
    const auto *amount =
        increment ? dyn_cast<ConstantInt>(increment->amount) : nullptr;
    return amount && amount->isOne() && copies.lookup(increment->counter) == 1;
  };
  const auto markFor =
      [&](const Instruction &instruction) -> std::optional<Mark> {
    const auto found = indexes.find(&instruction);
    if (found == indexes.end())
      return std::nullopt;
    return Mark{abi::Count::Call, nullptr, found->second};
  };

  analyses.invalidate(function, PreservedAnalyses::none());
  for (auto [place, shares] :
       planCounters(function, analyses, markFor, isCounter)) {
    if (!isCounter(*place)) {
      IRBuilder<> builder(place);
      insertIncrement(builder, {addCounter(*function.getParent(), {}),
                                builder.getInt64(1)});
      place = counts.newIncrements.emplace_back(place->getPrevNode());
    }
    for (const Share &share : shares)
      counts.sums[share.mark.stretch].emplace_back(asIncrement(*place)->counter,
                                                   share.weight);
  }
  analyses.invalidate(function, PreservedAnalyses::none());
  return counts;
}

void noteOwnSymbols(Module &module,
                    const SmallPtrSetImpl<const Function *> &instrumented) {
  SmallVector<uint32_t> symbols;
  // Whoever calls an inline function has its definition.
  for (const GlobalValue &global : module.global_values())
    if (global.getValueType()->isFunctionTy() &&
        !global.isDeclarationForLinker() && !global.isDiscardableIfUnused() &&
        !instrumented.contains(dyn_cast<Function>(&global)))
      symbols.push_back(symbolOf(global.getName()));
  if (symbols.empty())
    return;

  SmallVector<uint32_t> words{sizeof abi::NoteName,
                              static_cast<uint32_t>(symbols.size_in_bytes()),
                              abi::OwnSymbolsNote};
  std::string name = abi::NoteName;
  name.resize(alignTo(sizeof abi::NoteName, sizeof(uint32_t)));
  appendWords(words, ArrayRef(name.data(), name.size()));
  words.append(symbols);
  Constant *bytes = ConstantDataArray::get(module.getContext(), words);
  GlobalVariable *note =
      addConstant(module, bytes->getType(), "__bough_note", alignof(uint32_t));
  note->setInitializer(bytes);
  note->setSection(abi::NoteSection);
  appendToUsed(module, note);
}

} // namespace bough
