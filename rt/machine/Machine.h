// All that the runtime knows of the processor. Each one has a header and a
// source file in this folder. The header defines:
//
//   PageBytes, AuditArchitecture, SignalFrameBytes
//   systemCall, copyBytes, zeroBytes, touch, readTimeStamp
//   RegisterCount, StackPointer, InstructionPointer, registerIn
//
// The source file defines what is declared here, and `BOUGH_FIND`.

#ifndef BOUGH_RT_MACHINE_MACHINE_H
#define BOUGH_RT_MACHINE_MACHINE_H

#if defined(__x86_64__) && defined(__linux__)
#include "rt/machine/X86_64.h"
#else
#error "Bough's runtime supports Linux on x86-64"
#endif

#include <csignal>

namespace bough::rt {

/// Where a signal handler returns to.
void returnFromSignal() __asm__("__bough_return_from_signal");

using SignalWork = void (*)(const siginfo_t &, const ucontext_t &);

/// Calls `work(info, state)` on the stack that ends at `top`.
void callOnStack(const siginfo_t &info, const ucontext_t &state,
                 SignalWork work, void *top);

/// Whether an instruction that begins with these bytes is in a linker's stub.
bool isStub(uint64_t code);

/// Gives `registers` their values in the caller of a function that has not yet
/// touched its stack. `topOfStack` is the word at the stack pointer.
void undoCall(uint64_t (&registers)[RegisterCount], uint64_t topOfStack);

} // namespace bough::rt

#endif
