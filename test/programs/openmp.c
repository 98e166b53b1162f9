// OpenMP parallel for; main is left out of the expected stacks, so they are the same on any thread.
#include <stdio.h>

static volatile long serial_calls;

long leaf(long x) { return x; }
long body(long i) { return leaf(i) + leaf(1); }
void serial(void) { serial_calls += leaf(1); }

int main(void) {
  long sum = 0;
  for (int round = 0; round < 2; round++) {
#pragma omp parallel for num_threads(4) schedule(dynamic, 7) reduction(+ : sum)
    for (long i = 0; i < 1000; i++) sum += body(i);
    serial();
  }
  printf("sum %ld serial %ld\n", sum, serial_calls);
  return 0;
}

// RUN: %exact
// BUILD: $CC $FLAGS -fopenmp main.c -o prog
// CALLS: body 2000
// CALLS: body;leaf 4000
// CALLS: serial 2
// CALLS: serial;leaf 2
// REQUIRES: openmp
