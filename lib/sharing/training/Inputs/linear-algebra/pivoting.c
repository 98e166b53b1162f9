// Gaussian elimination with partial pivoting on row pointers. The rows that
// remain are divided anew at each step, so they drift between threads.

#include "../kernel.h"
#include "../team.h"

static double *rows[64];
static int order;
static struct {
  double size;
  int row;
} best[65];

static void setUp(void) {
  order = N / 4 + 22;
  FOR (i, order) {
    NEW(rows[i], order + N);
    FOR (j, order + N)
      rows[i][j] = noise(i * 128 + j) - 0.5;
  }
}

static void proposeAsReduction(int k, int row, double size) {
  HOLDING (&lock)
    if (size > best[k].size)
      best[k].size = size, best[k].row = row;
}

static void work(int t) {
  FOR (k, order) {
    double size = 0;
    int row = k;
    CHUNK (i, k, order) {
      if (k > 0) {
        const double *pivot = rows[k - 1],
                     factor = rows[i][k - 1] / pivot[k - 1];
        SPAN (j, k, order + N)
          rows[i][j] -= factor * pivot[j];
      }
      if (fabs(rows[i][k]) > size)
        size = fabs(rows[i][k]), row = i;
    }
    proposeAsReduction(k, row, size);
    meet();
    if (t == 0)
      EXCHANGE(rows[k], rows[best[k].row]);
    meet();
  }
}

static void outputAsNone(void) {
  for (int i = order - 1; i >= 0; --i) {
    SPAN (j, i + 1, order)
      rows[i][order] -= rows[i][j] * rows[j][order];
    keep(rows[i][order] /= rows[i][i]);
  }
}

KERNELS(
    {.name = "pivoting", .setUp = setUp, .work = work, .finish = outputAsNone})
