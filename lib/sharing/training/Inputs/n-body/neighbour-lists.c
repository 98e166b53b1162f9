// A metal with embedded-atom forces, in separate arrays of floats. Verlet lists
// are rebuilt now and then, and densities are exchanged in mid step.

#include "../kernel.h"
#include "../team.h"
#include "../vector.h"

enum { MostAtoms = 512, MostNear = 40 };
static float x[MostAtoms], y[MostAtoms], z[MostAtoms], speed[3][MostAtoms],
    embedding[MostAtoms];
static short near[MostAtoms][MostNear], nearCount[MostAtoms];
static int atoms;

static void setUp(void) { atoms = 7 * N + 3; }

static void prepare(int t) {
  CHUNK (i, 0, atoms) {
    const Vector p = onLattice(i, 5);
    x[i] = p.x, y[i] = p.y, z[i] = p.z;
  }
}

static float squareApart(int i, int j) {
  return (x[i] - x[j]) * (x[i] - x[j]) + (y[i] - y[j]) * (y[i] - y[j]) +
         (z[i] - z[j]) * (z[i] - z[j]);
}

static void findNeighbours(int i) {
  nearCount[i] = 0;
  SPAN (j, most(0, i - 75), least(atoms, i + 76))
    if (j != i && nearCount[i] < MostNear && squareApart(i, j) < 3.2f)
      near[i][nearCount[i]++] = j;
}

static void embed(int i) {
  float density = 0.01f;
  FOR (k, nearCount[i]) {
    const float square = squareApart(i, near[i][k]);
    density += 1 / (square * square * square);
  }
  embedding[i] = -0.5f / sqrtf(density);
}

static void accelerate(int i) {
  FOR (k, nearCount[i]) {
    const int j = near[i][k];
    const float s2 = 1 / squareApart(i, j),
                force = 0.01f * s2 * s2 * s2 * s2 *
                        (s2 + 2 * (embedding[i] + embedding[j]));
    speed[0][i] += force * (x[i] - x[j]), speed[1][i] += force * (y[i] - y[j]),
        speed[2][i] += force * (z[i] - z[j]);
  }
}

static void work(int t) {
  FOR (step, 10) {
    CHUNK (i, 0, atoms) {
      if (step % 5 == 0)
        findNeighbours(i);
      embed(i);
    }
    meet();
    CHUNK (i, 0, atoms)
      accelerate(i);
    meet();
    double heat = 0;
    CHUNK (i, 0, atoms) {
      x[i] += 0.1f * speed[0][i], y[i] += 0.1f * speed[1][i],
          z[i] += 0.1f * speed[2][i];
      FOR (axis, 3)
        heat += speed[axis][i] * speed[axis][i];
    }
    keep(sumAsReduction(t, heat));
  }
}

KERNELS({.name = "neighbour-lists",
         .setUp = setUp,
         .prepare = prepare,
         .work = work})
