// The slow path keeps arguments and errno, and a call not made is not counted.
#include <errno.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))
typedef double Pair __attribute__((vector_size(16)));
static volatile int total;

NOINLINE double divide(double a, double b) { return a / b; }
NOINLINE long double wide(long double a, Pair p) { return a + p[0] * p[1]; }
NOINLINE long six(long a, long b, long c, long d, long e, long f) { return a - b * c + d * e - f; }
NOINLINE int error(void) { return errno; }
NOINLINE void g(void) { total++; }
NOINLINE void f(int x) { if (x) g(); }

int main(int argc, char **argv) {
  errno = 77;
  int kept = error();
  for (int i = 0; i < 5; i++) f(i == argc);
  printf("%g %Lg %ld %d\n", divide(argc, 8), wide(argc, (Pair){argc + 2, 5}),
         six(argc, argc + 1, argc + 2, argc + 3, argc + 4, argc + 5), kept);
}

// RUN: %exact -O0 -O2 -Os -Oz
// CALLS: main 1
// CALLS: main;divide 1
// CALLS: main;f 5
// CALLS: main;f;g 1
