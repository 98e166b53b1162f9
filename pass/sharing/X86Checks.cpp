#include "pass/sharing/X86Checks.h"

#include "pass/Access.h"
#include "pass/Compat.h"
#include "pass/Host.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bough {
namespace {

using namespace abi::sharing;

bool hasFeature(const Function &function, StringRef feature) {
  return function.getFnAttribute("target-features")
      .getValueAsString()
      .contains(feature);
}

/// The operands are the address, the cache, the block and the source line. The
/// text has this outline:
///
///        findView       to 1 if the page is not in the cache
///        testBits       to 1 if the access brings news
///        warm           to 3 if the heat wraps
///        stamp a write  to 1 if its line has no stamp yet
///        jump to 2
///     3: set the heat to 255
///     1: callRuntime
///     2:
class Assembly {
public:
  explicit Assembly(const SharingCheck &check)
      : check(check), writes(check.event.kind != MemoryEvent::Read),
        bytes(cast<ConstantInt>(check.event.bytes)->getZExtValue()) {
    findView();
    testBits(writes ? offsetof(View, owned) : offsetof(View, seen));
    if (check.heat || writes) {
      add("jne 1f");
      add("mov %r11d, %ecx");
      add("shr $${0}, %ecx", Log2_64(CacheLineBytes));
      writes ? finishWrite() : finishRead();
    } else {
      add("je 2f");
    }
    // The runtime expects to find a count that is about to wrap.
    if (check.heat)
      add("3: movb $$255, {0}(%r10, %rcx)", offsetof(View, heat));
    callRuntime();
  }

  std::string text;
  std::string constraints = "r,r,r,i,~{r10},~{r11},~{flags}";

private:
  template <typename... Arguments>
  void add(const char *format, Arguments... arguments) {
    text += formatv(format, arguments...);
    text += '\n';
  }

  /// Leaves the view in r10, and the offset in the page in r11.
  void findView() {
    add("mov $0, %r10");
    add("shr $${0}, %r10d", Log2_64(PageBytes / sizeof(CachedPage)));
    add("and $${0}, %r10d", (CachedPages - 1) * sizeof(CachedPage));
    add("mov $0, %r11");
    add("or $${0}, %r11", PageBytes - 1);
    add("cmp {0}($1, %r10), %r11", offsetof(CachedPage, lastByte));
    add("jne 1f");
    add("mov $0, %r11");
    add("and $${0}, %r11d", PageBytes - 1);
    add("mov {0}($1, %r10), %r10", offsetof(CachedPage, view));
  }

  /// Sets the zero flag if the bitmap has all the bits of the access.
  void testBits(size_t bitmap) {
    const bool wholeBytes =
        check.event.alignment >= 8 && bytes >= 8 && isPowerOf2_32(bytes);
    if (wholeBytes && !check.heat && !writes) {
      add("shr $$3, %r11d");
      return add("cmp{0} $$-1, {1}(%r10, %r11)", suffixFor(bytes / 8), bitmap);
    }
    constraints += ",~{rcx}";
    add("mov %r11d, %ecx");
    add("shr $$3, %ecx");
    if (wholeBytes)
      return add("cmp{0} $$-1, {1}(%r10, %rcx)", suffixFor(bytes / 8), bitmap);
    constraints += ",~{r9}";
    add("mov {0}(%r10, %rcx), %r9", bitmap);
    add("mov %r11d, %ecx");
    add("and $$7, %ecx");
    add("not %r9");
    add("shr %cl, %r9");
    add("shl $${0}, %r9", 64 - bytes);
  }

  // These have the number of the cache line in rcx.
  void warm() {
    add("addb $${0}, {1}(%r10, %rcx)", unsigned{check.heat},
        offsetof(View, heat));
  }

  void finishRead() {
    warm();
    add("jnc 2f");
  }

  void finishWrite() {
    if (check.heat) {
      warm();
      add("jc 3f");
    } else {
      add("movw $$0, {0}(%r10, %rcx, 2)", offsetof(View, uniform));
    }
    add("movzwl {0}(%rip), %ecx", Line);
    add("movzwl {0}($1, %rcx, 2), %ecx", offsetof(Cache, stamps));
    add("test %ecx, %ecx");
    add("jz 1f");
    add("add {0}(%r10), %r10", offsetof(View, stampsDistance));
    if (bytes > 1)
      add("imul {0}($1), %rcx", offsetof(Cache, spreadsStamp));
    for (unsigned done = 0, piece; done < bytes; done += piece) {
      piece = bit_floor(std::min(bytes - done, 4u));
      add("mov %{0}cx, {1}(%r10, %r11, 2)",
          piece == 4   ? "r"
          : piece == 2 ? "e"
                       : "",
          done * sizeof(Stamp));
    }
    add("jmp 2f");
  }

  void callRuntime() {
    const Function &function = *check.event.before->getFunction();
    const auto kind = check.event.kind == MemoryEvent::Update ? Site::Update
                      : writes                                ? Site::Write
                                                              : Site::Read;
    add("1: mov $0, %r10");
    add("lea {0}($2), %r11", abi::slotOffset(check.slot));
    add("call *{0}@GOTPCREL(%rip)", hasFeature(function, "+avx")
                                        ? BOUGH_SHARING_CHECK_AVX
                                        : BOUGH_SHARING_CHECK);
    // The `Site`, which is a `nopl`.
    add(".byte 0x0f, 0x1f, 0x84, {0}", kind << Site::KindShift | bytes);
    add(".long {0} - .", Line);
    add("2:");
  }

  static char suffixFor(unsigned bytes) { return "bwl"[Log2_32(bytes)]; }
  static constexpr const char *Line = "${3:c}";

  const SharingCheck &check;
  const bool writes;
  const unsigned bytes;
};

} // namespace

bool canCheckInAssembly(const Function &function) {
  const Module &module = *function.getParent();
  // An external assembler would be reading the other syntax.
  const cl::Option *syntax =
      cl::getRegisteredOptions().lookup("x86-asm-syntax");
  // The linker may inline the function into one with other registers.
  return tripleOf(module).getArch() == Triple::x86_64 &&
         !(syntax && syntax->getNumOccurrences()) &&
         module.getCodeModel().value_or(CodeModel::Small) == CodeModel::Small &&
         !isForLinkTimeOptimization(module) &&
         !hasFeature(function, "+avx512f");
}

void checkInAssembly(IRBuilder<> &builder, const SharingCheck &check,
                     Value *cache, Value *block) {
  const Assembly assembly(check);
  builder.GetInsertBlock()->getParent()->addFnAttr(Attribute::NoRedZone);
  const SmallVector<Type *, 4> types(4, builder.getPtrTy());
  CallInst *call = builder.CreateCall(
      InlineAsm::get(FunctionType::get(builder.getVoidTy(), types, false),
                     assembly.text, assembly.constraints,
                     /*hasSideEffects=*/true),
      {check.event.address, cache, block, check.line});
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  unsanitized(call);
}

} // namespace bough
