// longjmp over several frames, and siglongjmp out of a signal handler.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

static volatile long total;
static jmp_buf plain_env;
static sigjmp_buf signal_env;

void recovered(void) { total++; }
void after(void) { total++; }
void inner(int i) { if (i % 3 == 0) longjmp(plain_env, 1); }
void outer(int i) { inner(i); after(); }

void attempt(int i) {
  if (setjmp(plain_env) == 0) outer(i);
  else recovered();
}

void handler(int sig) { siglongjmp(signal_env, sig); }
void trip(void) { raise(SIGUSR1); }

void attempt_signal(void) {
  if (sigsetjmp(signal_env, 1) == 0) trip();
  else recovered();
}

int main(void) {
  struct sigaction action = {.sa_handler = handler};
  sigaction(SIGUSR1, &action, NULL);
  for (int i = 0; i < 9; i++) attempt(i);
  for (int i = 0; i < 4; i++) attempt_signal();
  after();
  printf("total %ld\n", total);
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;after 1
// CALLS: main;attempt 9
// CALLS: main;attempt;outer 9
// CALLS: main;attempt;outer;after 6
// CALLS: main;attempt;outer;inner 9
// CALLS: main;attempt;recovered 3
// CALLS: main;attempt_signal 4
// CALLS: main;attempt_signal;recovered 4
// CALLS: main;attempt_signal;trip 4
// CALLS: main;attempt_signal;trip;handler 4
