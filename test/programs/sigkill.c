// The process sends itself SIGKILL: no handler runs, yet earlier counts must be in the profile.
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static volatile long total;

void leaf(void) { total++; }
void work(void) { for (int i = 0; i < 100; i++) leaf(); }

void die(void) {
  leaf();
  printf("total %ld\n", total);
  fflush(stdout);
  kill(getpid(), SIGKILL);
}

int main(void) {
  for (int i = 0; i < 5; i++) work();
  die();
  work();
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;die 1
// CALLS: main;die;leaf 1
// CALLS: main;work 5
// CALLS: main;work;leaf 500
