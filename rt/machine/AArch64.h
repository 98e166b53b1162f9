// What rt/machine/Machine.h asks of each processor, for AArch64.

#ifndef BOUGH_RT_MACHINE_AARCH64_H
#define BOUGH_RT_MACHINE_AARCH64_H

#include <cstddef>
#include <cstdint>
#include <linux/audit.h>
#include <ucontext.h>

/// The processor insists on an aligned stack, so no caller has another.
#define BOUGH_ALIGNS_STACK

/// Has to follow the definition of each exported function that is
/// `preserve_most`, and makes the dynamic linker bind it on load. Binding it on
/// its first call would change registers that the caller relies on, and not
/// every release of LLVM honours `nonlazybind` here.
#define BOUGH_BIND_ON_LOAD(symbol) __asm__(".variant_pcs " symbol)

namespace bough::rt {

/// A kernel is built for pages of 4, 16 or 64 KiB.
constexpr size_t SmallestPageBytes = 4 << 10, LargestPageBytes = 64 << 10;

void examineMachine();
size_t pageBytes();
/// The kernel's frame, which grows with the vectors, and a few words of ours.
size_t signalFrameBytes();

/// Enough for any address that the kernel chooses by itself.
constexpr unsigned AddressBits = 48;

/// What a seccomp filter is told.
constexpr uint32_t AuditArchitecture = AUDIT_ARCH_AARCH64;

/// The vDSO's name for `clock_gettime`.
constexpr char FastClockSymbol[] = "__kernel_clock_gettime";

inline long systemCall(long number, const long (&words)[6]) {
  register long x8 __asm__("x8") = number;
  register long x0 __asm__("x0") = words[0];
  register long x1 __asm__("x1") = words[1];
  register long x2 __asm__("x2") = words[2];
  register long x3 __asm__("x3") = words[3];
  register long x4 __asm__("x4") = words[4];
  register long x5 __asm__("x5") = words[5];
  __asm__ volatile("svc #0"
                   : "+r"(x0)
                   : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                   : "memory");
  return x0;
}

// `-fno-builtin` keeps these loops from becoming calls into libc.
inline void copyBytes(void *to, const void *from, size_t bytes) {
  for (size_t index = 0; index < bytes; ++index)
    static_cast<char *>(to)[index] = static_cast<const char *>(from)[index];
}

inline void zeroBytes(void *to, size_t bytes) {
  for (size_t index = 0; index < bytes; ++index)
    static_cast<char *>(to)[index] = 0;
}

/// Reads a byte, whose value may be undefined.
inline void touch(const char &byte) {
  __asm__ volatile("ldrb wzr, %0" ::"Q"(byte));
}

/// A clock that runs at a constant rate, and takes no system call. The counter
/// may advance only every 40 ns, and the average cost of a probe is a fraction
/// of that. The result is scaled up, so that such a cost can be held in an
/// integer.
inline uint64_t readTimeStamp() {
  constexpr unsigned FractionBits = 6;
  uint64_t count;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
  return count << FractionBits;
}

/// DWARF's numbers. The last register is the instruction pointer.
constexpr unsigned LinkRegister = 30, StackPointer = 31,
                   InstructionPointer = 32, RegisterCount = 33;

inline uint64_t registerIn(const ucontext_t &state, unsigned number) {
  const mcontext_t &saved = state.uc_mcontext;
  return number == InstructionPointer ? saved.pc
         : number == StackPointer     ? saved.sp
                                      : saved.regs[number];
}

/// Takes the signature of pointer authentication off a return address. On a
/// processor without that, the instruction does nothing.
inline uint64_t plainAddress(uint64_t returnAddress) {
  register uint64_t x30 __asm__("x30") = returnAddress;
  __asm__("xpaclri" : "+r"(x30));
  return x30;
}

} // namespace bough::rt

#endif
