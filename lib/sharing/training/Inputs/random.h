// Streams of random numbers. Any seed will do.

#pragma once

#include "kernel.h"

static inline unsigned draw(unsigned *seed) {
  unsigned bits = *seed = *seed * 1664525 + 1013904223;
  bits = (bits ^ bits >> 16) * 2246822519u;
  return bits ^ bits >> 13;
}

static inline int below(unsigned *seed, int n) { return draw(seed) % n; }

/// Between 0 and 1, and never either.
static inline double uniform(unsigned *seed) {
  return (draw(seed) + 0.5) / 4294967296.0;
}

static inline double gaussian(unsigned *seed) {
  const double radius = sqrt(-2 * log(uniform(seed)));
  return radius * cos(2 * M_PI * uniform(seed));
}
