#include "rt/machine/Machine.h"

#include <algorithm>
#include <cerrno>
#include <sys/auxv.h>

/// Unwinders know a signal frame by exactly these instructions, provided that
/// no unwind table covers the byte before them.
__asm__(".pushsection .text\n"
        ".globl __bough_return_from_signal\n"
        ".hidden __bough_return_from_signal\n"
        ".balign 4\n"
        "nop\n"
        "__bough_return_from_signal:\n"
        "mov x8, #139\n"
        "svc #0\n"
        ".popsection\n");

namespace bough::rt {
namespace {

/// What the kernel puts on the stack for a signal, if the vectors fit.
struct SignalFrame {
  siginfo_t info;
  ucontext_t state;
};

size_t knownPageBytes = SmallestPageBytes, knownFrameBytes;

} // namespace

void examineMachine() {
  constexpr size_t OwnBytes = 256;
  const int error = errno; // `getauxval` sets it for what it lacks.
  knownPageBytes = std::max(getauxval(AT_PAGESZ), SmallestPageBytes);
  knownFrameBytes =
      std::max(getauxval(AT_MINSIGSTKSZ), sizeof(SignalFrame)) + OwnBytes;
  errno = error;
}

size_t pageBytes() { return knownPageBytes; }
size_t signalFrameBytes() { return knownFrameBytes; }

[[gnu::naked]] void callOnStack(const siginfo_t & /*info*/,
                                const ucontext_t & /*state*/,
                                SignalWork /*work*/, void * /*top*/) {
  asm(R"(stp x29, x30, [sp, #-16]!
         .cfi_def_cfa_offset 16; .cfi_offset x29, -16; .cfi_offset x30, -8
         mov x29, sp; .cfi_def_cfa_register x29
         mov sp, x3
         blr x2
         mov sp, x29; .cfi_def_cfa_register sp
         ldp x29, x30, [sp], #16
         .cfi_def_cfa_offset 0; .cfi_restore x29; .cfi_restore x30
         ret)");
}

/// A stub is known by its use of x16 and x17, which are reserved for the
/// linker's code between functions.
bool isStub(uint64_t code) {
  constexpr struct {
    uint32_t mask, bits;
  } Instructions[] = {{0xffffffff, 0xd503245f},  // bti c
                      {0x9f00001f, 0x90000010},  // adrp x16, ...
                      {0xffc003ff, 0xf9400211},  // ldr x17, [x16, ...]
                      {0xffc003ff, 0x91000210},  // add x16, x16, ...
                      {0xffffffff, 0xd503219f},  // autia1716
                      {0xffffffdf, 0xd61f0200}}; // br x16 or x17
  return std::ranges::any_of(Instructions, [&](auto instruction) {
    return (code & instruction.mask) == instruction.bits;
  });
}

void undoCall(uint64_t (&registers)[RegisterCount], uint64_t /*topOfStack*/) {
  registers[InstructionPointer] = registers[LinkRegister];
}

/// The vDSO has the instructions of `returnFromSignal`, and no table for them.
std::optional<size_t> interruptedRegistersOffset(uint64_t code) {
  constexpr uint64_t ReturnFromSignal = 0xd4000001'd2801168;
  if (code != ReturnFromSignal)
    return std::nullopt;
  return offsetof(SignalFrame, state.uc_mcontext.regs);
}

} // namespace bough::rt
