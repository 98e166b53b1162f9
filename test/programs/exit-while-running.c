// The process forks and exits while its other threads keep making contexts.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include "contexts.h"

static pthread_barrier_t started;
void *busy(void *unused) { pthread_barrier_wait(&started); for (;;) level14(); }
__attribute__((noinline)) void fresh(void) { reached++; }
void *in_child(void *unused) { fresh(); return NULL; }

int main(void) {
  pthread_t thread;
  pthread_barrier_init(&started, NULL, 4);
  for (int i = 0; i < 3; i++) pthread_create(&thread, NULL, busy, NULL);
  pthread_barrier_wait(&started);
  for (int i = 0, status; i < 6; i++) {
    if (fork() == 0) {
      pthread_create(&thread, NULL, in_child, NULL);
      pthread_join(thread, NULL);
      fresh();
      _exit(i);
    }
    wait(&status);
    printf("%d\n", status);
  }
  exit(0);
}

// RUN: %exact "-O0 -I%S/Inputs" "-O2 -I%S/Inputs"
// CALLS: busy 3
// CALLS: main 1
// CALLS: main;fresh 6
// CALLS: in_child 6
// CALLS: in_child;fresh 6
// qemu 7.2 aborts when the child of a program with threads starts one.
// UNSUPPORTED: emulated
