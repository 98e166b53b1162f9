#include "abi/Sharing.h"
#include "rt/Block.h"
#include "rt/Thread.h"
#include "rt/machine/Machine.h"

/// Unwinders know a signal frame by exactly these instructions, provided that
/// no unwind table covers the byte before them.
__asm__(".pushsection .text\n"
        ".globl __bough_return_from_signal\n"
        ".hidden __bough_return_from_signal\n"
        "nop\n"
        "__bough_return_from_signal:\n"
        "movq $15, %rax\n"
        "syscall\n"
        ".popsection\n");

namespace bough::rt {

void find() BOUGH_EXPORT(BOUGH_FIND);
void findBelow() BOUGH_EXPORT(BOUGH_FIND_BELOW);
[[gnu::alias(BOUGH_FIND_BELOW)]] void releasedFind()
    BOUGH_EXPORT(BOUGH_RELEASED_FIND);
void checkSharing() BOUGH_EXPORT(BOUGH_SHARING_CHECK);
void checkSharingWithAvx() BOUGH_EXPORT(BOUGH_SHARING_CHECK_AVX);

/// The body of `BOUGH_FIND`. A call through a pointer that has several targets
/// comes here whenever the target changes, so the common case has to be quick.
/// It therefore begins with a copy of what `lookUp` and `Table::find` do for a
/// known callee, which needs only four registers. Its labels are:
///
///   1: probe an entry of the thread's table of callees
///   2: go on to the next entry, unless this one is empty
///   3: save the remaining registers, and call `lookUp`
///   4: return the block
///
/// `skipped` is how far the caller has moved its stack pointer without telling
/// its unwind table.
__asm__(R"(
.macro save names:vararg
  .irp name, \names
    push %\name
    .cfi_adjust_cfa_offset 8
  .endr
.endm

.macro restore names:vararg
  .irp name, \names
    pop %\name
    .cfi_adjust_cfa_offset -8
  .endr
.endm

.macro find skipped, salt, table, firstSeed, secondSeed
   .cfi_def_cfa_offset 8 + \skipped
   .cfi_offset %rip, -8 - \skipped
   save rax, rcx, rdx, rsi
   mov __bough_self@gottpoff(%rip), %rax
   mov %fs:(%rax), %rax
   test %rax, %rax
   jz 3f
   cmp )" BOUGH_ROOT_SLOT R"(@GOTPCREL(%rip), %r10
   je 3f
   mov \salt(%rax), %rcx
   xor (%r11), %rcx
   mov \table(%rax), %rsi
   test %rsi, %rsi
   jz 3f
   movabs $\firstSeed, %rax
   movabs $\secondSeed, %rdx
   xor %r10, %rax
   xor %rcx, %rdx
   mul %rdx
   xor %rax, %rdx
1: and (%rsi), %rdx
   lea (%rdx, %rdx, 2), %rax
   cmp 8(%rsi, %rax, 8), %r10
   jne 2f
   cmp 16(%rsi, %rax, 8), %rcx
   jne 2f
   mov 24(%rsi, %rax, 8), %rax
   test %rax, %rax
   jz 3f
   mov %rax, (%r10)
4: mov %rax, %r11
   restore rsi, rdx, rcx, rax
   ret

   .cfi_def_cfa_offset 40 + \skipped
2: inc %rdx
   cmpq $0, 8(%rsi, %rax, 8)
   jne 1b
3: save rdi
   sub $256, %rsp
   .cfi_adjust_cfa_offset 256
   .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
     movups %xmm\n, 16 * \n(%rsp)
   .endr
   mov %r10, %rdi
   mov %r11, %rsi
   mov 256 + 40(%rsp), %rdx
   call __bough_look_up
   .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
     movups 16 * \n(%rsp), %xmm\n
   .endr
   add $256, %rsp
   .cfi_adjust_cfa_offset -256
   restore rdi
   jmp 4b
.endm
)");

#define FIND(skipped)                                                          \
  asm("find " skipped                                                          \
      ", %c0, %c1, %c2, %c3" ::"i"(offsetof(Thread, calleeSalt)),              \
      "i"(offsetof(Thread, usual.callees)), "i"(Table::FirstSeed),             \
      "i"(Table::SecondSeed))

[[gnu::naked]] void find() { FIND("0"); }
[[gnu::naked]] void findBelow() { FIND(BOUGH_RED_ZONE); }

__asm__(R"(
.macro check_sharing move, vector, width
   push %rbp
   .cfi_def_cfa_offset 16
   .cfi_offset %rbp, -16
   mov %rsp, %rbp
   .cfi_def_cfa_register %rbp
   .irp name, rdi, rsi, rdx
     push %\name
   .endr
   sub $16 * \width, %rsp
   and $-\width, %rsp
   .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
     \move %\vector\n, \width * \n(%rsp)
   .endr
   .if \width > 16
     vzeroupper
   .endif
   mov %r10, %rdi
   mov %r11, %rsi
   mov 8(%rbp), %rdx
   call __bough_follow_site
   .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
     \move \width * \n(%rsp), %\vector\n
   .endr
   lea -24(%rbp), %rsp
   .irp name, rdx, rsi, rdi, rbp
     pop %\name
   .endr
   .cfi_def_cfa %rsp, 8
   ret
.endm
)");

[[gnu::naked]] void checkSharing() { asm("check_sharing movaps, xmm, 16"); }
[[gnu::naked]] void checkSharingWithAvx() {
  asm("check_sharing vmovaps, ymm, 32");
}

[[gnu::naked]] void callOnStack(const siginfo_t & /*info*/,
                                const ucontext_t & /*state*/,
                                SignalWork /*work*/, void * /*top*/) {
  asm(R"(push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16
         mov %rsp, %rbp; .cfi_def_cfa_register %rbp
         mov %rcx, %rsp
         call *%rdx
         leave; .cfi_def_cfa %rsp, 8
         ret)");
}

bool isStub(uint64_t code) {
  constexpr uint16_t Jump = 0x25ff;
  constexpr uint32_t BranchTarget = 0xfa1e0ff3;
  return static_cast<uint16_t>(code) == Jump ||
         static_cast<uint32_t>(code) == BranchTarget;
}

void undoCall(uint64_t (&registers)[RegisterCount], uint64_t topOfStack) {
  registers[InstructionPointer] = topOfStack;
  registers[StackPointer] += sizeof topOfStack;
}

/// libc has a table for its return from a signal handler.
std::optional<size_t> interruptedRegistersOffset(uint64_t /*code*/) {
  return std::nullopt;
}

} // namespace bough::rt
