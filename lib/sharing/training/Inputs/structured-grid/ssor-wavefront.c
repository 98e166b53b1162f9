// Symmetric Gauss-Seidel sweeps over a box with three unknowns a cell. Planes
// pass down the team and back up, with flags between neighbours.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Planes = 8, Fields = 3 };
static double v[Planes + 2][36][18][Fields], rhs[Planes + 2][36][18][Fields];
static Progress down[MostThreads], up[MostThreads];
static int rows, columns;

static void setUp(void) { rows = N / 4 + 18, columns = N / 4; }

static void prepare(int t) {
  FOR (k, Planes)
    BLOCK (j, rows)
      FOR (i, columns)
        FOR (m, Fields)
          rhs[k + 1][j + 1][i + 1][m] =
              noise(((k * N + j) * N + i) * Fields + m);
}

static double relaxCell(int k, int j, int i) {
  double sum[Fields], change = 0;
  FOR (m, Fields)
    sum[m] = rhs[k][j][i][m] + v[k - 1][j][i][m] + v[k + 1][j][i][m] +
             v[k][j - 1][i][m] + v[k][j + 1][i][m] + v[k][j][i - 1][m] +
             v[k][j][i + 1][m];
  const double pivot = 1 / (6.5 + fabs(v[k][j][i][0]));
  FOR (m, Fields) {
    const double delta =
        (sum[m] + 0.1 * sum[(m + 1) % Fields]) * pivot - v[k][j][i][m];
    v[k][j][i][m] += 1.2 * delta, change += delta * delta;
  }
  return change;
}

static void work(int t) {
  const int first = 1 + t * rows / T, last = (t + 1) * rows / T;
  FOR (sweep, 5) {
    double change = 0;
    SPAN (k, 1, Planes + 1) {
      if (t > 0)
        await(&down[t - 1], sweep * Planes + k);
      SPAN (j, first, last + 1)
        SPAN (i, 1, columns + 1)
          change += relaxCell(k, j, i);
      advance(&down[t]);
    }
    for (int k = Planes; k > 0; --k) {
      if (t < T - 1)
        await(&up[t + 1], (sweep + 1) * Planes - k + 1);
      for (int j = last; j >= first; --j)
        for (int i = columns; i > 0; --i)
          change += relaxCell(k, j, i);
      advance(&up[t]);
    }
    keep(sqrt(sumAsReduction(t, change)));
  }
}

KERNELS({.name = "ssor-wavefront",
         .setUp = setUp,
         .prepare = prepare,
         .work = work})
