#include "pass/Target.h"

#include "abi/Descriptor.h"
#include "pass/Access.h"
#include "pass/Compat.h"
#include "pass/Host.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

namespace bough {
namespace {

cl::opt<bool> emulatedTls("bough-emulated-tls",
                          cl::desc("The code is compiled with -femulated-tls"));

StringRef processorOf(const Function &function) {
  return function.getFnAttribute("target-cpu").getValueAsString();
}

StringRef featuresOf(const Function &function) {
  return function.getFnAttribute("target-features").getValueAsString();
}

CallInst *emitAssembly(IRBuilder<> &builder, StringRef text,
                       StringRef constraints, ArrayRef<Value *> operands = {}) {
  const SmallVector<Type *, 2> types(operands.size(), builder.getPtrTy());
  CallInst *call = builder.CreateCall(
      InlineAsm::get(FunctionType::get(builder.getPtrTy(), types, false), text,
                     constraints, /*hasSideEffects=*/true),
      operands);
  call->setDoesNotThrow();
  return call;
}

/// Emits assembly that the optimizer treats like a volatile access: it is
/// neither moved nor dropped, and is known to return.
CallInst *emitAccess(IRBuilder<> &builder, StringRef text,
                     StringRef constraints, ArrayRef<Value *> operands = {}) {
  CallInst *call = emitAssembly(builder, text, constraints, operands);
  call->addFnAttr(Attribute::WillReturn);
  return unsanitized(call);
}

class X86Target : public Target {
public:
  /// The call is hidden in assembly. A real call, in any convention, would make
  /// a leaf function set up a frame and move its arguments to other registers,
  /// even on the path that does not make the call.
  Value *callFind(IRBuilder<> &builder, Value *slot,
                  Constant *descriptor) const override {
    // The hidden call would overwrite the red zone. Stepping over that leaves
    // the unwind table wrong for a moment, so we would rather have the function
    // do without one. That is not enough if it may yet be inlined into a caller
    // that has a red zone.
    Function &function = *builder.GetInsertBlock()->getParent();
    const bool mayBeInlined = isForLinkTimeOptimization(*function.getParent());
    if (!mayBeInlined)
      function.addFnAttr(Attribute::NoRedZone);
    return emitAssembly(builder, mayBeInlined ? CallFindBelow : CallFind,
                        "={r11},{r10},0,~{flags},~{memory}" +
                            vectorClobbers(function),
                        {slot, descriptor});
  }

  bool keepsThreadPointer() const override { return false; }

  Instruction *loadThreadLocal(IRBuilder<> &builder, StringRef name,
                               bool /*isOwn*/) const override {
    return emitAccess(
        builder,
        findOffset(name) +
            ".byte 0x64, 0x4d, 0x8b, 0x1b", // mov %fs:(%r11), %r11
        "={r11}");
  }

  void storeThreadLocal(IRBuilder<> &builder, StringRef name, bool /*isOwn*/,
                        Value *value) const override {
    emitAccess(builder,
               findOffset(name) +
                   ".byte 0x64, 0x4d, 0x89, 0x13", // mov %r10, %fs:(%r11)
               "=&{r11},{r10}", value);
  }

  Value *callersStack(IRBuilder<> &builder) const override {
    return inBlock(builder,
                   builder.CreateIntrinsic(Intrinsic::addressofreturnaddress,
                                           {builder.getPtrTy()}, {}),
                   sizeof(uint64_t));
  }

  bool hasNestRegister(const Function & /*function*/) const override {
    return true;
  }

  SystemCalls systemCalls() const override {
    return {.prctl = 157, .seccomp = 317};
  }

  std::optional<unsigned> instructionBytes() const override {
    return std::nullopt;
  }

  uint64_t mostExpandedBytes(const MemIntrinsic &call, uint64_t storeBytes,
                             bool optimize) const override {
    if (!optimize)
      return isa<MemCpyInst>(call) ? 32 : 0;
    return storeBytes * (isa<MemSetInst>(call) ? 16 : 8) >>
           call.getFunction()->hasOptSize();
  }

  bool isLongDouble(const Type &type) const override {
    return type.isX86_FP80Ty();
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
    const StringRef processor = processorOf(function);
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
  /// The instructions are written as bytes, because an external assembler may
  /// expect either AT&T or Intel syntax.
  static constexpr char CallFind[] = ".byte 0xff, 0x15\n\t" // call *...(%rip)
                                     ".long " BOUGH_FIND "@GOTPCREL - 4";
  static constexpr char CallFindBelow[] =
      ".byte 0x48, 0x83, 0xc4, -" BOUGH_RED_ZONE "\n\t" // add $-128, %rsp
      ".byte 0xff, 0x15\n\t"                            // call *...(%rip)
      ".long " BOUGH_FIND_BELOW "@GOTPCREL - 4\n\t"
      ".byte 0x48, 0x83, 0xec, -" BOUGH_RED_ZONE; // sub $-128, %rsp

  static std::string findOffset(StringRef name) {
    return formatv(".byte 0x4c, 0x8b, 0x1d\n\t" // mov ...(%rip), %r11
                   ".long {0}@GOTTPOFF - 4\n\t",
                   name);
  }

  /// The runtime keeps the registers of SSE, but not the wider ones of AVX, so
  /// those have to be listed as clobbered. Each listed register costs compile
  /// time, so we list only those that the function can have.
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

class AArch64Target : public Target {
public:
  /// Any call makes a function save its link register, so assembly would gain
  /// little. With a real call, the code generator looks after SVE and SME.
  Value *callFind(IRBuilder<> &builder, Value *slot,
                  Constant *descriptor) const override {
    return callPreservingMost(builder, BOUGH_MISS, builder.getPtrTy(),
                              {slot, descriptor});
  }

  bool keepsThreadPointer() const override { return true; }

  Instruction *loadThreadLocal(IRBuilder<> &builder, StringRef name,
                               bool isOwn) const override {
    return emitAccess(builder, access("ldr $0", name, isOwn),
                      isOwn ? "=r" : "=r,~{x17}");
  }

  void storeThreadLocal(IRBuilder<> &builder, StringRef name, bool isOwn,
                        Value *value) const override {
    emitAccess(builder, access("str $1", name, isOwn),
               isOwn ? "=&r,r" : "=&r,r,~{x17}", value);
  }

  Value *callersStack(IRBuilder<> &builder) const override {
    return builder.CreateIntrinsic(Intrinsic::sponentry, {builder.getPtrTy()},
                                   {});
  }

  /// The register for `nest` is x18 up to LLVM 20, and x15 from then on.
  bool hasNestRegister(const Function &function) const override {
    return !featuresOf(function).contains("+reserve-x15") &&
           !featuresOf(function).contains("+reserve-x18");
  }

  SystemCalls systemCalls() const override {
    return {.prctl = 167, .seccomp = 277};
  }

  std::optional<unsigned> instructionBytes() const override { return 4; }

  uint64_t mostExpandedBytes(const MemIntrinsic &call, uint64_t storeBytes,
                             bool optimize) const override {
    if (!optimize)
      return 32;
    const bool savesSpace = call.getFunction()->hasOptSize();
    if (isa<MemSetInst>(call))
      return storeBytes * (savesSpace ? 8 : 32);
    return storeBytes * (savesSpace || isa<MemMoveInst>(call) ? 4 : 16);
  }

  bool isLongDouble(const Type &type) const override {
    return type.isFP128Ty();
  }

  bool hasInstructionFor(StringRef operation,
                         const Function & /*function*/) const override {
    return is_contained({"ceil", "floor", "fma", "llround", "lround",
                         "nearbyint", "rint", "round", "roundeven", "trunc"},
                        operation);
  }

  /// Features have no options of their own here, and follow the processor or
  /// the architecture. The target is named so that no one compares the costs of
  /// two machines unawares.
  void addFlags(const Function &function,
                std::set<std::string> &flags) const override {
    flags.insert("--target=aarch64-linux-gnu");
    const StringRef processor = processorOf(function);
    const bool isGeneric = processor.empty() || processor == "generic";
    std::string features;
    for (const StringRef feature : split(featuresOf(function), ','))
      if (feature.starts_with("+") &&
          !is_contained({"+fp-armv8", "+neon", "+outline-atomics", "+v8a"},
                        feature))
        features += feature;
    if (!isGeneric)
      flags.insert("-mcpu=" + processor.str());
    else if (!features.empty())
      flags.insert("-march=armv8-a" + features);
    if (const std::string protection = branchProtectionOf(function);
        !protection.empty())
      flags.insert("-mbranch-protection=" + protection);
  }

private:
  /// Ends `instruction` with the variable's address, for which it uses `$0` and
  /// perhaps x17. Unlike LLVM's own code, this works in the large code model.
  static std::string access(StringRef instruction, StringRef name, bool isOwn) {
    return formatv(isOwn ? "mrs $0, tpidr_el0\n\t"
                           "add $0, $0, #:tprel_hi12:{1}, lsl #12\n\t"
                           "{0}, [$0, :tprel_lo12_nc:{1}]"
                         : "adrp x17, :gottprel:{1}\n\t"
                           "ldr x17, [x17, :gottprel_lo12:{1}]\n\t"
                           "mrs $0, tpidr_el0\n\t"
                           "{0}, [$0, x17]",
                   instruction, name);
  }

  /// Before LLVM 19, only the module tells.
  static std::string branchProtectionOf(const Function &function) {
    const auto has = [&](StringRef name) {
      const auto *flag = mdconst::extract_or_null<ConstantInt>(
          function.getParent()->getModuleFlag(name));
      return flag ? !flag->isZero() : function.hasFnAttribute(name);
    };
    const bool signs = has("sign-return-address");
    if (has("branch-target-enforcement"))
      return signs ? "standard" : "bti";
    return signs ? "pac-ret" : "";
  }
};

} // namespace

bool emulatesThreadLocals() { return emulatedTls; }

const Target *Target::of(const Module &module) {
  static const X86Target x86;
  static const AArch64Target aarch64;
  const Triple triple = tripleOf(module);
  // The runtime needs glibc and pointers of 64 bits. Some distributions name no
  // environment.
  if (!triple.isOSLinux() ||
      !is_contained({Triple::GNU, Triple::UnknownEnvironment},
                    triple.getEnvironment()))
    return nullptr;
  switch (triple.getArch()) {
  case Triple::x86_64:
    return &x86;
  case Triple::aarch64:
    return &aarch64;
  default:
    return nullptr;
  }
}

} // namespace bough
