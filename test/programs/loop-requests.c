// Loops that are vectorized or unrolled on request keep their counts.
// RUN: %exact "-O0 -fopenmp-simd" "-O2 -Werror -fopenmp-simd" "-O3 -Werror -fopenmp-simd -flto=thin -fuse-ld=lld"
// CALLS: main 1
// CALLS: main;halve 1
// CALLS: main;halve;loop@main.c:20 1
// CALLS: main;halve;loop@main.c:20;half 66
// CALLS: main;steps 1
// CALLS: main;steps;half 400
// CALLS: main;steps;twice 200
// ITERATIONS: main;halve;loop@main.c:20 100
#include <stdio.h>

static inline float half(float x) { return x * 0.5f; }
static inline float twice(float x) { return x + x; }

#define KEPT __attribute__((noinline))

KEPT void halve(float *restrict out, const float *restrict in, int count) {
#pragma clang loop vectorize(enable)
  for (int i = 0; i < count; ++i)
    out[i] = in[i] > 0 ? half(in[i]) : in[i];
}

KEPT void steps(float *out, int count) {
#pragma omp simd
  for (int i = 0; i < count; ++i) {
    float x = out[i];
#pragma unroll
    for (int j = 0; j < 6; ++j)
      x = (i + j) % 3 ? half(x) : twice(x);
    out[i] = x;
  }
}

int main(int argc, char **argv) {
  float in[100], out[100];
  for (int i = 0; i < 100; ++i)
    in[i] = i % 3;
  halve(out, in, 99 + argc);
  steps(out, 99 + argc);
  printf("%g\n", out[98]);
}
