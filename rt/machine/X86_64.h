// What rt/machine/Machine.h asks of each processor, for x86-64.

#ifndef BOUGH_RT_MACHINE_X86_64_H
#define BOUGH_RT_MACHINE_X86_64_H

#include <cstddef>
#include <cstdint>
#include <linux/audit.h>
#include <ucontext.h>

/// Marks a function that may be called with a stack that is not aligned.
#define BOUGH_ALIGNS_STACK [[gnu::force_align_arg_pointer]]

/// Does nothing here. On x86-64, callers declare the `preserve_most` functions
/// `nonlazybind`, which is enough to have them bound on load.
#define BOUGH_BIND_ON_LOAD(symbol) static_assert(sizeof(symbol))

namespace bough::rt {

constexpr size_t SmallestPageBytes = 4096, LargestPageBytes = 4096;

inline void examineMachine() {}
constexpr size_t pageBytes() { return SmallestPageBytes; }

/// Enough for any address that the kernel chooses by itself.
constexpr unsigned AddressBits = 47;

/// What a seccomp filter is told.
constexpr uint32_t AuditArchitecture = AUDIT_ARCH_X86_64;

/// A frame with the registers of AVX-512, and a few words of ours. The kernel
/// itself demands a larger stack of a program that uses AMX.
constexpr size_t signalFrameBytes() { return 4096; }

/// The vDSO's name for `clock_gettime`.
constexpr char FastClockSymbol[] = "__vdso_clock_gettime";

inline long systemCall(long number, const long (&words)[6]) {
  register long r10 __asm__("r10") = words[3];
  register long r8 __asm__("r8") = words[4];
  register long r9 __asm__("r9") = words[5];
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(words[0]), "S"(words[1]), "d"(words[2]), "r"(r10),
                     "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
}

// NOLINTBEGIN(readability-non-const-parameter)
inline void copyBytes(void *to, const void *from, size_t bytes) {
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(bytes)::"memory");
}

inline void zeroBytes(void *to, size_t bytes) {
  __asm__ volatile("rep stosb" : "+D"(to), "+c"(bytes) : "a"(0) : "memory");
}
// NOLINTEND(readability-non-const-parameter)

/// Reads a byte, whose value may be undefined.
inline void touch(const char &byte) {
  __asm__ volatile("testb $0, %0" ::"m"(byte) : "cc");
}

/// A clock that runs at a constant rate, and takes no system call.
inline uint64_t readTimeStamp() { return __builtin_ia32_rdtsc(); }

/// DWARF's numbers. The last register is the instruction pointer.
constexpr unsigned StackPointer = 7, InstructionPointer = 16,
                   RegisterCount = 17;

inline uint64_t registerIn(const ucontext_t &state, unsigned number) {
  static constexpr uint8_t Places[RegisterCount] = {
      REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
      REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
      REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
  return state.uc_mcontext.gregs[Places[number]];
}

inline uint64_t plainAddress(uint64_t returnAddress) { return returnAddress; }

} // namespace bough::rt

#endif
