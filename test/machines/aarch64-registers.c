// A function's first call goes through the runtime, which must keep every
// argument: also those in x8 and in the vectors and predicates of SVE.
#include <arm_sve.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))
typedef struct { long words[4]; } Large;

NOINLINE Large eight(long a, long b, long c, long d, long e, long f, long g, long h) {
  return (Large){{a - b, c - d, e - f, g * h}};
}
NOINLINE static double reals(double a, double b, double c, double d, double e, double f, double g, long double h) {
  return a / b + c / d + e / f + g / h;
}
NOINLINE long scalable(svbool_t lanes, svint64_t values) { return svaddv(lanes, values); }

// Its caller keeps the vector in a register that the callee has to preserve.
NOINLINE long across(long n) {
  const svint64_t values = svindex_s64(n, 3);
  return scalable(svwhilelt_b64(0l, n + 4), values) + svaddv(svptrue_b64(), values);
}

int main(int n, char **argv) {
  const Large large = eight(n, 2 * n, 3 * n, 5 * n, 8 * n, 13 * n, 21 * n, 34 * n);
  printf("%ld %ld %ld %ld\n", large.words[0], large.words[1], large.words[2], large.words[3]);
  printf("%g %ld\n", reals(n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7), across(n));
}

// REQUIRES: qemu-aarch64
// RUN: %on-aarch64 %exact -O0 -O2 "-O2 -mbranch-protection=standard -static" "-O2 -flto -fuse-ld=lld" \
// RUN:   "-O2 -fuse-ld=lld -Wl,-z,lazy" "-O2 -fPIE" "-O2 -fPIE -flto=thin -fuse-ld=lld"
// BUILD: $CC $FLAGS -march=armv8-a+sve main.c -o prog
// CALLS: main 1
// CALLS: main;eight 1
// CALLS: main;reals 1
// CALLS: main;across 1
// CALLS: main;across;scalable 1
