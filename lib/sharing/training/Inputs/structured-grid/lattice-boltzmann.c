// A D2Q9 channel flow that pushes to its neighbours. Cells are divided by flat
// index, in mid row, and the obstacles come from the main thread.

#include "../kernel.h"
#include "../team.h"

static const int dx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1},
                 dy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1},
                 opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
static const float weight[9] = {4 / 9.,  1 / 9.,  1 / 9.,  1 / 9., 1 / 9.,
                                1 / 36., 1 / 36., 1 / 36., 1 / 36.};
static float (*lattice[2])[9];
static char *solid;
static int width, height;

static void setUp(void) {
  width = N / 2, height = N + 5;
  NEW(lattice[0], width * height), NEW(lattice[1], width * height),
      NEW(solid, width * height);
  FOR (cell, width * height)
    solid[cell] = cell % width == 0 || noise(cell) < 0.04;
}

static void prepare(int t) {
  BLOCK (cell, width * height)
    FOR (q, 9)
      lattice[0][cell][q] = weight[q] * (1 + 0.1f * dy[q]);
}

static void collide(const float *f, float *out) {
  float density = 0, ux = 0, uy = 0;
  FOR (q, 9)
    density += f[q], ux += dx[q] * f[q], uy += dy[q] * f[q];
  ux /= density, uy /= density;
  FOR (q, 9) {
    const float along = 3 * (dx[q] * ux + dy[q] * uy);
    out[q] = f[q] + 1.2f * (weight[q] * density *
                                (1 + along + along * along / 2 -
                                 1.5f * (ux * ux + uy * uy)) -
                            f[q]);
  }
}

static void work(int t) {
  FOR (step, 14) {
    BLOCK (cell, width * height) {
      const float *f = lattice[step % 2][cell];
      float out[9];
      if (solid[cell])
        FOR (q, 9)
          out[q] = f[opposite[q]];
      else
        collide(f, out);
      const int x = cell % width, y = cell / width;
      FOR (q, 9)
        lattice[!(step % 2)][((y + dy[q]) % height + height) % height * width +
                             ((x + dx[q]) & (width - 1))][q] = out[q];
    }
    meet();
  }
  keep(lattice[0][t][0]);
}

KERNELS({.name = "lattice-boltzmann",
         .setUp = setUp,
         .prepare = prepare,
         .work = work})
