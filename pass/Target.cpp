#include "pass/Target.h"

#include "abi/Descriptor.h"
#include "pass/Compat.h"
#include "pass/Host.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

namespace bough {
namespace {

StringRef featuresOf(const Function &function) {
  return function.getFnAttribute("target-features").getValueAsString();
}

class X86Target : public Target {
public:
  Value *callFind(IRBuilder<> &builder, Value *slot,
                  Constant *descriptor) const override {
    // Stepping over the red zone leaves the unwind table wrong for a moment, so
    // the function does without one. It cannot make its callers do so.
    Function &function = *builder.GetInsertBlock()->getParent();
    const bool mayBeInlined = isForLinkTimeOptimization(*function.getParent());
    if (!mayBeInlined)
      function.addFnAttr(Attribute::NoRedZone);
    Type *pointer = builder.getPtrTy();
    CallInst *call = builder.CreateCall(
        InlineAsm::get(FunctionType::get(pointer, {pointer, pointer}, false),
                       mayBeInlined ? CallFindBelow : CallFind,
                       "={r11},{r10},0,~{flags},~{memory}" +
                           vectorClobbers(function),
                       /*hasSideEffects=*/true),
        {slot, descriptor});
    call->setDoesNotThrow();
    return call;
  }

  bool hasInstructionFor(StringRef operation,
                         const Function &function) const override {
    if (operation == "fma")
      return featuresOf(function).contains("+fma");
    return is_contained({"ceil", "floor", "nearbyint", "rint", "round",
                         "roundeven", "trunc"},
                        operation) &&
           featuresOf(function).contains("+sse4.1");
  }

  void addFlags(const Function &function,
                std::set<std::string> &flags) const override {
    const StringRef processor =
        function.getFnAttribute("target-cpu").getValueAsString();
    if (X86::parseArchX86(processor) == X86::CK_None)
      return;
    if (processor != "x86-64")
      flags.insert("-march=" + processor.str());
    SmallVector<StringRef> listed{"sse2"}; // Every x86-64 has that.
    X86::getFeaturesForCPU(processor, listed);
    StringMap<bool> implied;
    for (const StringRef feature : listed) {
      implied[feature] = true;
      X86::updateImpliedFeatures(feature, /*Enabled=*/true, implied);
    }
    for (StringRef feature : split(featuresOf(function), ','))
      if (feature.consume_front("+") && !implied.contains(feature))
        flags.insert("-m" + feature.str());
  }

private:
  /// As data, since an external assembler may be reading either syntax.
  static constexpr char CallFind[] = ".byte 0xff, 0x15\n\t" // call *...(%rip)
                                     ".long " BOUGH_FIND "@GOTPCREL - 4";
  static constexpr char CallFindBelow[] =
      ".byte 0x48, 0x83, 0xc4, -" BOUGH_RED_ZONE "\n\t" // add $-128, %rsp
      ".byte 0xff, 0x15\n\t"                            // call *...(%rip)
      ".long " BOUGH_FIND_BELOW "@GOTPCREL - 4\n\t"
      ".byte 0x48, 0x83, 0xec, -" BOUGH_RED_ZONE; // sub $-128, %rsp

  /// The runtime keeps the registers of SSE, but not the wider ones of AVX.
  /// Each register that is named takes the code generator long to look up.
  static std::string vectorClobbers(const Function &function) {
    // Link-time optimization may inline any function into one with AVX-512.
    const bool wide = isForLinkTimeOptimization(*function.getParent()) ||
                      featuresOf(function).contains("+avx512f");
    std::string clobbers;
    if (!wide && !featuresOf(function).contains("+avx"))
      return clobbers;
    for (unsigned number = 0; number < (wide ? 32 : 16); ++number)
      clobbers += formatv(",~{{xmm{0}}", number);
    for (unsigned number = 0; wide && number < 8; ++number)
      clobbers += formatv(",~{{k{0}}", number);
    return clobbers;
  }
};

} // namespace

const Target *Target::of(const Module &module) {
  static const X86Target x86;
  const Triple triple = tripleOf(module);
  return triple.getArch() == Triple::x86_64 && triple.isOSLinux() &&
                 !triple.isX32()
             ? &x86
             : nullptr;
}

} // namespace bough
