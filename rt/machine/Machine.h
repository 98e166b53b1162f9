// All that the runtime knows of the processor. Each one has a header and a
// source file in this folder. The header defines:
//
//   SmallestPageBytes, LargestPageBytes, pageBytes, signalFrameBytes
//   examineMachine, which has to run before those two functions
//   AddressBits, AuditArchitecture, FastClockSymbol
//   systemCall, copyBytes, zeroBytes, touch, readTimeStamp
//   RegisterCount, StackPointer, InstructionPointer, registerIn, plainAddress
//   BOUGH_ALIGNS_STACK, BOUGH_BIND_ON_LOAD
//
// The source file defines what is declared here, and on x86-64 `BOUGH_FIND`.

#ifndef BOUGH_RT_MACHINE_MACHINE_H
#define BOUGH_RT_MACHINE_MACHINE_H

#if defined(__x86_64__) && defined(__linux__)
#include "rt/machine/X86_64.h"
#elif defined(__AARCH64EL__) && defined(__linux__)
#include "rt/machine/AArch64.h"
#else
#error "Bough's runtime supports Linux on x86-64 and AArch64"
#endif

#include <csignal>
#include <optional>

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

/// If code that begins with these bytes and has no unwind table returns from a
/// signal handler: how far above its stack pointer the interrupted registers
/// are, in DWARF's order.
std::optional<size_t> interruptedRegistersOffset(uint64_t code);

} // namespace bough::rt

#endif
