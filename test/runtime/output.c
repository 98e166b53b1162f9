// RUN: %scratch && bough-cc -O2 %s -o prog

// A folder that cannot be written gets one warning, however many processes run.
// RUN: touch file && env BOUGH_OUTPUT=file/below ./prog 1 > out 2> err && grep -x done out
// RUN: count 1 < err && FileCheck %s < err
// CHECK: bough: warning: nothing will be recorded: cannot write to file/below: Not a directory
// RUN: (ulimit -f 1; env BOUGH_OUTPUT=small ./prog 1 2>&1) | FileCheck %s --check-prefix=SMALL
// SMALL: File too large
// SMALL-NEXT: done

// A recording's size does not depend on how long the program ran.
// RUN: env BOUGH_OUTPUT=a/b/short ./prog 1 && env BOUGH_OUTPUT=long ./prog 300000000
// RUN: test "$(cat a/b/short/* | wc -c)" = "$(cat long/* | wc -c)"
// RUN: %folded -m calls long | grep ';leaf 300000000$'

// A parent and its child are one run, and only the newest is read by default.
// RUN: env -u BOUGH_OUTPUT ./prog 5 && env -u BOUGH_OUTPUT ./prog 7
// RUN: rm out err file && %folded -m calls | grep ';leaf 7$'
// RUN: bough top -m calls bough.out | grep 'in 2 runs'

// RUN: env BOUGH_OUTPUT=off BOUGH_SAMPLING=off ./prog 1 && bough info off | not grep -w cpu
// RUN: env BOUGH_MEMORY_LIMIT=lots ./prog 1 2>&1 | grep 'BOUGH_MEMORY_LIMIT=lots is ignored'
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((noinline)) void leaf(void) { __asm__ volatile(""); }

int main(int argc, char **argv) {
  if (fork() == 0)
    exit(0);
  wait(NULL);
  for (long i = atol(argv[1]); i > 0; i--)
    leaf();
  puts("done");
}
