// The stack overflows, at some depths inside the runtime, and the program recovers.
#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include "contexts.h"

static sigjmp_buf recovery;
void recovered(void) { reached++; }
void handler(int number) { siglongjmp(recovery, 1); }

// Each call makes a new block a little nearer to the end of the stack.
void (*const fresh[])(void) = {level1, level2, level3, level4, level5, level6};
void endless(int round, int depth) {
  volatile char room[40];
  room[0] = 0;
  if (depth > 500) fresh[round]();
  endless(round, depth + 1);
  room[1] = 0;
}

void *worker(void *round) {
  static char alternate[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL);
  if (sigsetjmp(recovery, 1) == 0) endless((long)round % 6, 0);
  recovered();
  return NULL;
}

int main(void) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
  for (long round = 0; round < 24; round++) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN + ((16 + round * 2) << 10));
    pthread_t thread;
    pthread_create(&thread, &attributes, worker, (void *)round);
    pthread_join(thread, NULL);
  }
  puts("survived");
}

// RUN: %exact "-O0 -I%S/Inputs" "-O2 -I%S/Inputs"
// CALLS: worker 24
// CALLS: worker;handler 24
// CALLS: worker;recovered 24
