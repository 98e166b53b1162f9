// Heat flow in a cube with so few planes that each thread has one or two, and
// all that it writes is halo. A norm is taken at each step.

#include "../kernel.h"
#include "../team.h"

static struct {
  int planes, side, steps;
  double rate, norm;
} run;
static double u[2][34][18][18];

static void setUp(void) {
  run.planes = T + T / 2, run.side = N / 4, run.steps = 10, run.rate = 0.12;
}

static void prepare(int t) {
  BLOCK (k, run.planes)
    FOR (j, run.side)
      FOR (i, run.side)
        u[0][k + 1][j + 1][i + 1] = noise((k * N + j) * N + i);
}

static double relaxPlane(double from[][18][18], double to[][18][18], int k) {
  double change = 0;
  SPAN (j, 1, run.side + 1)
    SPAN (i, 1, run.side + 1) {
      const double curve = from[k - 1][j][i] + from[k + 1][j][i] +
                           from[k][j - 1][i] + from[k][j + 1][i] +
                           from[k][j][i - 1] + from[k][j][i + 1] -
                           6 * from[k][j][i];
      to[k][j][i] = from[k][j][i] + run.rate * curve;
      change += curve * curve;
    }
  return change;
}

static void work(int t) {
  FOR (step, run.steps) {
    double change = 0;
    BLOCK (k, run.planes)
      change += relaxPlane(u[step % 2], u[!(step % 2)], k + 1);
    change = lockedSumAsReduction(t, change);
    if (t == 0)
      run.norm = sqrt(change);
  }
}

static void report(void) { keep(run.norm); }

KERNELS({.name = "thin-slabs",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = report})
