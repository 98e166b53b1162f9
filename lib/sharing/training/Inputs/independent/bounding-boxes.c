// Grows each of many spheres into a box. A sum beside a difference looks like a
// butterfly, but no thread needs what another has worked out.

#include "../kernel.h"

enum { Most = 4096 };
static struct {
  double centre[3], radius;
} spheres[Most];
static struct {
  double low[3], high[3];
} boxes[Most];

static void setUp(void) {
  FOR (s, 64 * N) {
    FOR (axis, 3)
      spheres[s].centre[axis] = noise(3 * s + axis);
    spheres[s].radius = 0.1 * noise(s);
  }
}

static void work(int t) {
  FOR (frame, 12) {
    BLOCK (s, 64 * N)
      FOR (axis, 3) {
        const double reach = spheres[s].radius * (1 + frame);
        boxes[s].low[axis] = spheres[s].centre[axis] - reach;
        boxes[s].high[axis] = spheres[s].centre[axis] + reach;
      }
    sink = boxes[t * 64 * N / T + frame].high[frame % 3];
  }
}

KERNELS({.name = "bounding-boxes", .setUp = setUp, .work = work})
