// Samples overflow no stack, whatever the size of the alternate one and whatever runs on it.
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>

/// Has a page below it that cannot be touched.
static stack_t guarded(size_t bytes) {
  char *pages = mmap(NULL, 1 << 17, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages, 4096, PROT_NONE);
  return (stack_t){.ss_sp = pages + 4096, .ss_size = bytes};
}

void spin(void) { for (volatile int i = 0; i < 40000000;) i = i + 1; }
void handler(int number) {
  volatile char room[2000];
  room[0] = 0;
  spin();
}
__attribute__((no_instrument_function)) static void fiber(void) { for (volatile int i = 0; i < 40000000;) i = i + 1; }

int main(void) {
  stack_t alternate = guarded(SIZE);
  sigaltstack(&alternate, NULL);
  spin();
  if (SIZE == 8192) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);
  }
  if (SIZE == 32768) { // As in Go, the code's own stack has no room for a signal.
    ucontext_t back, there;
    getcontext(&there);
    there.uc_stack = guarded(512), there.uc_link = &back;
    makecontext(&there, fiber, 0);
    swapcontext(&back, &there);
  }
  puts("survived");
}

// RUN: %exact "-O2 -DSIZE=2048" "-O2 -DSIZE=8192 -Wl,-z,now" "-O2 -DSIZE=32768 -Wl,-z,now"
// CALLS: main 1
// TIMED: spin
