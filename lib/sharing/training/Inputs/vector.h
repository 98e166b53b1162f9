// Points and directions in space.

#pragma once

#include "kernel.h"

typedef struct {
  double x, y, z;
} Vector;

static inline Vector minus(Vector a, Vector b) {
  return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vector scaled(Vector a, double by) {
  return (Vector){a.x * by, a.y * by, a.z * by};
}

static inline void addScaled(Vector *to, Vector a, double by) {
  to->x += a.x * by, to->y += a.y * by, to->z += a.z * by;
}

static inline double dot(Vector a, Vector b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector unit(Vector a) { return scaled(a, 1 / sqrt(dot(a, a))); }

/// A point in the unit cube.
static inline Vector somewhere(unsigned seed) {
  return (Vector){noise(3 * seed), noise(3 * seed + 1), noise(3 * seed + 2)};
}

/// Point `i` of a slightly shaken lattice of unit spacing, with `side` points
/// along x and along y.
static inline Vector onLattice(int i, int side) {
  Vector point = {i % side + 0.45, i / side % side + 0.45,
                  i / side / side + 0.45};
  addScaled(&point, somewhere(i), 0.1);
  return point;
}

/// The nearest image of a difference in a periodic cube.
static inline Vector wrapped(Vector a, double side) {
  double *parts[] = {&a.x, &a.y, &a.z};
  FOR (axis, 3)
    if (fabs(*parts[axis]) > side / 2)
      *parts[axis] -= copysign(side, *parts[axis]);
  return a;
}
