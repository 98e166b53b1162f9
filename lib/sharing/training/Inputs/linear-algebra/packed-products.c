// Inverts a matrix by Newton's iteration, two products a step. Panels are
// packed into private buffers, so the loop that reads them only copies.

#include "../kernel.h"
#include "../team.h"

enum { Panel = 16, MostOrder = 72 };
typedef float Matrix[MostOrder][MostOrder];
static Matrix a, inverse[2], error;
static int n;

static void setUp(void) { n = N + 6; }

static void prepare(int t) {
  BLOCK (i, n) {
    FOR (j, n)
      a[i][j] = (i == j) + (noise(i * n + j) - 0.5) / n;
    inverse[0][i][i] = 0.9;
  }
}

static void pack(float to[][Panel], Matrix from, int first, int width) {
  FOR (k, n)
    FOR (j, Panel)
      to[k][j] = j < width ? from[k][first + j] : 0;
}

// out = sign * left * right + shift * identity
static void gemm(int t, Matrix out, Matrix left, Matrix right, float sign,
                 float shift) {
  float panel[MostOrder][Panel];
  for (int first = 0; first < n; first += Panel) {
    const int width = least(Panel, n - first);
    pack(panel, right, first, width);
    BLOCK (i, n) {
      float sums[Panel] = {0};
      FOR (k, n)
        FOR (j, Panel)
          sums[j] += left[i][k] * panel[k][j];
      FOR (j, width)
        out[i][first + j] = sign * sums[j] + (i == first + j ? shift : 0);
    }
  }
  meet();
}

static void work(int t) {
  FOR (step, 2) {
    gemm(t, error, a, inverse[step], -1, 2);
    gemm(t, inverse[!step], inverse[step], error, 1, 0);
  }
}

static void checkAsNone(void) {
  FOR (i, n)
    FOR (j, n)
      require(fabs(error[i][j] - (i == j)) < 0.1);
}

KERNELS({.name = "packed-products",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = checkAsNone})
