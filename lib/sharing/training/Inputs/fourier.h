// A serial FFT on a struct of two doubles, with a table of roots to share.

#pragma once

#include "team.h"

typedef struct {
  double re, im;
} Complex;

static inline Complex times(Complex a, Complex b) {
  return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static inline Complex polar(double angle) {
  return (Complex){cos(angle), sin(angle)};
}

static inline Complex *newRoots(int n) {
  Complex *roots;
  NEW(roots, n / 2);
  FOR (k, n / 2)
    roots[k] = polar(-2 * M_PI * k / n);
  return roots;
}

/// In place and unscaled. A `direction` of 1 is forward, and -1 back.
static inline void fft(Complex *x, int n, const Complex *roots, int direction) {
  for (int i = 1, j = 0; i < n; ++i) {
    int bit = n / 2;
    for (; j & bit; bit /= 2)
      j ^= bit;
    j ^= bit;
    if (i < j)
      EXCHANGE(x[i], x[j]);
  }
  for (int half = 1; half < n; half *= 2)
    FOR (k, half) {
      Complex root = roots[k * (n / 2 / half)];
      root.im *= direction;
      for (int i = k; i < n; i += 2 * half) {
        const Complex a = x[i], b = times(root, x[i + half]);
        x[i] = (Complex){a.re + b.re, a.im + b.im};
        x[i + half] = (Complex){a.re - b.re, a.im - b.im};
      }
    }
}
