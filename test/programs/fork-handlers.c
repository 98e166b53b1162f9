// atfork handlers count in the process that runs them. A child made without them
// cannot record, but runs, and leaves its parent's recording sound.
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include "contexts.h"

void before(void) { reached++; }
void in_parent(void) { reached++; }
void in_child(void) { reached++; }
__attribute__((constructor(101))) void early(void) { pthread_atfork(before, in_parent, in_child); }
void after(void) { level3(); }

int main(void) {
  for (int i = 0, status; i < 4; i++) {
    if ((i % 2 ? fork() : _Fork()) == 0) {
      if (i % 2 == 0) level5();
      _exit(7);
    }
    after();
    wait(&status);
    printf("%d\n", status);
  }
}

// RUN: %exact "-O0 -I%S/Inputs" "-O2 -I%S/Inputs" "-O2 %if forced-rpath %{-static%} %else %{-static-pie%} -I%S/Inputs"
// RUN: bough info %t/1/recordings 2>&1 | FileCheck %s
// CHECK: a child process could not write a recording of its own
// CALLS: main 1
// CALLS: main;before 2
// CALLS: main;in_parent 2
// CALLS: main;in_child 2
// CALLS: main;after 4
// CALLS: main;after;level0 32
