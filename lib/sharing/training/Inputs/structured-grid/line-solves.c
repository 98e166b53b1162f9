// Alternating-direction implicit steps in a cube. Solves along x and y divide
// it by planes and those along z by rows, so most data changes hands.

#include "../kernel.h"
#include "../team.h"

enum { Side = 24 };
static double u[Side][Side][Side], rhs[Side][Side][Side];
static int n;

static void setUp(void) { n = 12 + N / 8; }

static void prepare(int t) {
  BLOCK (k, n)
    FOR (j, n)
      FOR (i, n)
        u[k][j][i] = 1 + noise((k * n + j) * n + i);
}

static void computeRhs(int t) {
  CHUNK (k, 1, n - 1)
    SPAN (j, 1, n - 1)
      SPAN (i, 1, n - 1)
        rhs[k][j][i] = 0.1 * (u[k - 1][j][i] + u[k + 1][j][i] + u[k][j - 1][i] +
                              u[k][j + 1][i] + u[k][j][i - 1] + u[k][j][i + 1] -
                              6 * u[k][j][i]);
}

// The Thomas algorithm, with a conductivity that depends on the solution.
static void solveLine(double *x, const double *state, int stride) {
  double upper[Side] = {0};
  SPAN (i, 1, n - 1) {
    const double side = -0.1 * state[i * stride],
                 pivot = 1 / (1 - 2 * side - side * upper[i - 1]);
    upper[i] = side * pivot;
    x[i * stride] = (x[i * stride] - side * x[(i - 1) * stride]) * pivot;
  }
  for (int i = n - 3; i > 0; --i)
    x[i * stride] -= upper[i] * x[(i + 1) * stride];
}

static void work(int t) {
  FOR (step, 5) {
    computeRhs(t);
    CHUNK (k, 1, n - 1)
      SPAN (j, 1, n - 1)
        solveLine(rhs[k][j], u[k][j], 1);
    CHUNK (k, 1, n - 1)
      SPAN (i, 1, n - 1)
        solveLine(&rhs[k][0][i], &u[k][0][i], Side);
    meet();
    CHUNK (j, 1, n - 1)
      SPAN (i, 1, n - 1)
        solveLine(&rhs[0][j][i], &u[0][j][i], Side * Side);
    meet();
    CHUNK (k, 1, n - 1)
      SPAN (j, 1, n - 1)
        SPAN (i, 1, n - 1)
          u[k][j][i] += rhs[k][j][i];
    meet();
  }
}

static void checkAsReduction(void) {
  double error = 0;
  FOR (k, n)
    FOR (j, n)
      FOR (i, n)
        error += (u[k][j][i] - 1.5) * (u[k][j][i] - 1.5);
  keep(sqrt(error));
}

KERNELS({.name = "line-solves",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = checkAsReduction})
