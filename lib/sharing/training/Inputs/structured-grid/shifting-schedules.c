// A vorticity model written as a row of parallel loops. Their bounds and static
// schedules differ, so rows near the cuts change owners.

#include "../kernel.h"
#include "../team.h"

static double stream[130][66], vorticity[130][66], tendency[130][66];
static int rows;

static void setUp(void) { rows = 2 * N; }

static void prepare(int t) {
  BLOCK (i, rows + 2)
    FOR (j, N + 2)
      stream[i][j] = sin(0.2 * i) * noise(j);
}

static void laplacian(int t) {
  CHUNK (i, 1, rows + 1)
    SPAN (j, 1, N + 1)
      vorticity[i][j] = stream[i - 1][j] + stream[i + 1][j] + stream[i][j - 1] +
                        stream[i][j + 1] - 4 * stream[i][j];
}

static void wrapBorders(int t) {
  BLOCK (j, N + 2)
    vorticity[0][j] = vorticity[rows][j],
    vorticity[rows + 1][j] = vorticity[1][j];
}

static void advect(int t) {
  BLOCK (cell, rows * N) {
    const int i = 1 + cell / N, j = 1 + cell % N;
    tendency[i][j] = (stream[i + 1][j] - stream[i - 1][j]) *
                         (vorticity[i][j + 1] - vorticity[i][j - 1]) -
                     (stream[i][j + 1] - stream[i][j - 1]) *
                         (vorticity[i + 1][j] - vorticity[i - 1][j]);
  }
}

static double update(int t) {
  double energy = 0;
  CHUNK (i, 2, rows)
    SPAN (j, 1, N + 1) {
      stream[i][j] += 0.01 * tendency[i][j] + 0.05 * vorticity[i][j];
      energy += stream[i][j] * vorticity[i][j];
    }
  return energy;
}

static void work(int t) {
  FOR (step, 8) {
    laplacian(t), meet();
    wrapBorders(t), meet();
    advect(t), meet();
    keep(lockedSumAsReduction(t, update(t)));
  }
}

KERNELS({.name = "shifting-schedules",
         .setUp = setUp,
         .prepare = prepare,
         .work = work})
