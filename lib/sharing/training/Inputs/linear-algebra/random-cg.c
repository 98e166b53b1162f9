// Conjugate gradients on a random sparse matrix that the main thread builds.
// The chunks are uneven, and the dot products go through a lock.

#include "../kernel.h"
#include "../team.h"

static int n, *rowStart, *columns;
static double *values, *x, *r, *p, *q;

static void setUp(void) {
  n = 11 * N + 5;
  NEW(rowStart, n + 1), NEW(columns, 16 * n), NEW(values, 16 * n);
  NEW(x, n), NEW(r, n), NEW(p, n), NEW(q, n);
  int used = 0;
  FOR (i, n) {
    columns[used] = i, values[used++] = 5;
    // Each link pairs the rows that add up to some number, so it is symmetric.
    FOR (link, 14) {
      const int j = ((int)(noise(link) * n) + n - i) % n;
      if (noise(i * j) < 0.8)
        columns[used] = j, values[used++] = -0.4 * noise(i * j + 1);
    }
    rowStart[i + 1] = used;
  }
}

static void prepare(int t) {
  CHUNK (i, 0, n)
    p[i] = r[i] = noise(i);
}

static void multiply(int t, const double *in, double *out) {
  CHUNK (i, 0, n) {
    double sum = 0;
    SPAN (k, rowStart[i], rowStart[i + 1])
      sum += values[k] * in[columns[k]];
    out[i] = sum;
  }
}

static double dot(int t, const double *a, const double *b) {
  double sum = 0;
  CHUNK (i, 0, n)
    sum += a[i] * b[i];
  return lockedSumAsReduction(t, sum);
}

static void work(int t) {
  double rho = dot(t, r, r);
  FOR (iteration, 14) {
    multiply(t, p, q);
    const double alpha = rho / dot(t, p, q), before = rho;
    CHUNK (i, 0, n)
      x[i] += alpha * p[i], r[i] -= alpha * q[i];
    rho = dot(t, r, r);
    CHUNK (i, 0, n)
      p[i] = r[i] + rho / before * p[i];
    meet();
  }
  multiply(t, x, q);
  keep(sqrt(dot(t, q, q)));
}

KERNELS({.name = "random-cg", .setUp = setUp, .prepare = prepare, .work = work})
