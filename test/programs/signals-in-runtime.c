// Handlers that make contexts of their own arrive while the runtime makes others.
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include "contexts.h"

static volatile sig_atomic_t handled;
__attribute__((noinline)) void tick(void) { handled++; }
void handler(int number) { if (handled < 500) tick(); }

int main(void) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler}, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
  level15();
  while (handled < 500) {}
  printf("%ld\n", reached);
}

// RUN: %exact "-O0 -I%S/Inputs" "-O2 -I%S/Inputs"
// CALLS: main 1
// CALLS: main;level15 1
// CALLS: main;level15;left15 1
// CALLS: main;level15;left15;level0 16384
// CALLS: main;level15;level0 16384
// TOTAL: tick 500
