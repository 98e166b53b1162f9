// Past the memory limit, or when the file cannot grow, totals and edges stay exact.
// RUN: %scratch && bough-cc -O2 -I%S/../programs/Inputs %s -o prog
// RUN: env BOUGH_OUTPUT=all ./prog && bough top all 2>&1 | not grep collapsed
// RUN: env BOUGH_OUTPUT=limit BOUGH_MEMORY_LIMIT=2M ./prog
// RUN: (ulimit -f 600; env BOUGH_OUTPUT=disk ./prog)
// RUN: test "$(cat limit/* | wc -c)" -le 2097152

// RUN: bough tree limit 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: the memory limit of 2 MiB was reached {{.*}} contexts were collapsed to caller and callee
// RUN: bough info limit | grep ^collapsed
// RUN: bough top disk 2>&1 | FileCheck %s --check-prefix=DISK
// DISK: the recording could not grow {{.*}} contexts were collapsed to caller and callee

// RUN: for run in all limit disk; do \
// RUN:     bough graph --json -m calls $run | %python %S/Inputs/edges.py > $run.edges; done
// RUN: grep -x 'left1 level0 16390' all.edges && grep -x 'fib fib 176' all.edges
// RUN: diff all.edges limit.edges && diff all.edges disk.edges
#include "contexts.h"

static int one(void) { return 1; }
int fib(int n) { return n < 2 ? one() : fib(n - 1) + fib(n - 2); }

int main(void) {
  level15();
  for (int i = 0; i < 3; i++)
    level2();
  reached = 0;
  return fib(10 + reached) != 89;
}
