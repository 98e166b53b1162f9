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
[[gnu::alias(BOUGH_FIND)]] void releasedFind()
    BOUGH_EXPORT(BOUGH_RELEASED_FIND);

#define PUSH(name) "push %%" #name "; .cfi_adjust_cfa_offset 8\n"
#define POP(name) "pop %%" #name "; .cfi_adjust_cfa_offset -8\n"
#define FOR_EACH_VECTOR(instruction)                                           \
  ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n" instruction \
  "\n.endr\n"

/// A call through a pointer that has several targets comes here whenever the
/// target changes. So this begins with a copy of `lookUp` for a known callee,
/// which needs only four registers.
[[gnu::naked]] void find() {
  // clang-format off
  asm(".cfi_def_cfa_offset 8 + " BOUGH_RED_ZONE "\n"
      ".cfi_offset %%rip, -8 - " BOUGH_RED_ZONE "\n"
      PUSH(rax) PUSH(rcx) PUSH(rdx) PUSH(rsi)
      R"(mov __bough_self@gottpoff(%%rip), %%rax
         mov %%fs:(%%rax), %%rax
         test %%rax, %%rax
         jz 3f
         cmp )" BOUGH_ROOT_SLOT R"(@GOTPCREL(%%rip), %%r10
         je 3f
         mov %c[salt](%%rax), %%rcx
         xor (%%r11), %%rcx
         mov %c[table](%%rax), %%rsi
         test %%rsi, %%rsi
         jz 3f
         movabs %[first], %%rax
         movabs %[second], %%rdx
         xor %%r10, %%rax
         xor %%rcx, %%rdx
         mul %%rdx
         xor %%rax, %%rdx
      1: and (%%rsi), %%rdx
         lea (%%rdx, %%rdx, 2), %%rax
         cmp 8(%%rsi, %%rax, 8), %%r10
         jne 2f
         cmp 16(%%rsi, %%rax, 8), %%rcx
         jne 2f
         mov 24(%%rsi, %%rax, 8), %%rax
         test %%rax, %%rax
         jz 3f
         mov %%rax, (%%r10)
      0: mov %%rax, %%r11
         .cfi_remember_state
      )" POP(rsi) POP(rdx) POP(rcx) POP(rax)
      R"(ret
         .cfi_restore_state
      2: inc %%rdx
         cmpq $0, 8(%%rsi, %%rax, 8)
         jne 1b
      3: )" PUSH(rdi)
      "sub $256, %%rsp; .cfi_adjust_cfa_offset 256\n"
      FOR_EACH_VECTOR("movups %%xmm\\n, 16 * \\n(%%rsp)")
      R"(mov %%r10, %%rdi
         mov %%r11, %%rsi
         mov 256 + 40(%%rsp), %%rdx
         call __bough_look_up
      )" FOR_EACH_VECTOR("movups 16 * \\n(%%rsp), %%xmm\\n")
      "add $256, %%rsp; .cfi_adjust_cfa_offset -256\n"
      POP(rdi)
      "jmp 0b"
      :
      : [salt] "i"(offsetof(Thread, calleeSalt)),
        [table] "i"(offsetof(Thread, usual.callees)),
        [first] "i"(Table::FirstSeed), [second] "i"(Table::SecondSeed));
  // clang-format on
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

} // namespace bough::rt
