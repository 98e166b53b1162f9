// Blocked LU with blocks dealt over a 2D grid of threads and a daxpy at the
// bottom. The last block is ragged, and the main thread checks by solving.

#include "../kernel.h"
#include "../team.h"

enum { Width = 8 };
static struct {
  int order, across;
  double *a, *rhs;
} problem;
#define ENTRY(i, j) problem.a[(j)*problem.order + (i)]
static void setUp(void) {
  const int n = problem.order = N + 27;
  problem.across = T == 16 ? 4 : 2;
  NEW(problem.a, n * n), NEW(problem.rhs, n);
  FOR (j, n)
    FOR (i, n)
      problem.rhs[i] += ENTRY(i, j) = noise(j * n + i) + n * (i == j);
}

static int owner(int i, int j) {
  return i / Width % (T / problem.across) * problem.across +
         j / Width % problem.across;
}

static int end(int first) { return least(first + Width, problem.order); }

static void daxpy(double *y, const double *x, int n, double alpha) {
  FOR (i, n)
    y[i] += alpha * x[i];
}

// Applies the pivots of block `k` to the block at row `i` and column `j`.
static void eliminate(int i, int j, int k) {
  SPAN (p, k, end(k)) {
    const int row = most(i, p + 1);
    if (j == k)
      SPAN (r, row, end(i))
        ENTRY(r, p) /= ENTRY(p, p);
    SPAN (c, most(j, p + 1), end(j))
      daxpy(&ENTRY(row, c), &ENTRY(row, p), end(i) - row, -ENTRY(p, c));
  }
}

static void work(int t) {
  const int n = problem.order;
  for (int k = 0; k < n; k += Width) {
    if (owner(k, k) == t)
      eliminate(k, k, k);
    meet();
    for (int i = k + Width; i < n; i += Width) {
      if (owner(i, k) == t)
        eliminate(i, k, k);
      if (owner(k, i) == t)
        eliminate(k, i, k);
    }
    meet();
    for (int j = k + Width; j < n; j += Width)
      for (int i = k + Width; i < n; i += Width)
        if (owner(i, j) == t)
          eliminate(i, j, k);
  }
}

static void checkAsNone(void) {
  const int n = problem.order;
  double *x = problem.rhs;
  FOR (j, n)
    daxpy(x + j + 1, &ENTRY(j + 1, j), n - j - 1, -x[j]);
  for (int j = n - 1; j >= 0; --j) {
    x[j] /= ENTRY(j, j);
    daxpy(x, &ENTRY(0, j), j, -x[j]);
  }
  FOR (i, n)
    require(fabs(x[i] - 1) < 1e-6);
}

KERNELS({.name = "scattered-lu",
         .setUp = setUp,
         .work = work,
         .finish = checkAsNone})
