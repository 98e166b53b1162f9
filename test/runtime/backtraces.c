// The program can unwind from any instruction, also in and around a miss.
// RUN: %scratch && bough-cc -O2 -fno-omit-frame-pointer -momit-leaf-frame-pointer %s -o prog && ./prog
#include <execinfo.h>
#include <signal.h>
#include <stdlib.h>

static void *outermost;
static volatile long traps;

__attribute__((no_instrument_function)) static void *lastFrame(void) {
  void *frames[32];
  return frames[backtrace(frames, 32) - 1];
}

__attribute__((no_instrument_function)) static void onTrap(int signal) {
  ++traps;
  if (lastFrame() != outermost)
    abort();
}

#define CALLEE(n) long callee##n(long x) { return x + n; }
CALLEE(0) CALLEE(1) CALLEE(2)
static long (*volatile callees[])(long) = {callee0, callee1, callee2};

// Each callee has run before, so the runtime has no reason to block signals.
__attribute__((noinline)) void callAll(void) {
  for (int i = 0; i < 6; ++i)
    callees[i % 3](i);
}

int main(void) {
  outermost = lastFrame();
  signal(SIGTRAP, onTrap);
  callAll();
  enum { TrapFlag = 0x100 };
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TrapFlag);
  callAll();
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~TrapFlag);
  return traps < 500;
}
