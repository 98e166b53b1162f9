// Preconditioned conjugate gradients in single precision on a wide band, so
// that a thread reads the vector of several others but not of all.

#include "../kernel.h"
#include "../team.h"

typedef struct {
  int first, length;
  float *entries, inverse;
} Row;
static struct {
  int order, band;
  Row *rows;
  float *x, *r, *z, *p, *q;
} s;

static void setUp(void) {
  s.order = 5 * N, s.band = N + N / 2;
  NEW(s.rows, s.order), NEW(s.x, s.order), NEW(s.r, s.order), NEW(s.z, s.order),
      NEW(s.p, s.order), NEW(s.q, s.order);
}

static void prepare(int t) {
  BLOCK (i, s.order) {
    Row *row = &s.rows[i];
    row->first = most(0, i - s.band),
    row->length = least(s.order, i + s.band + 1) - row->first;
    NEW(row->entries, row->length);
    FOR (k, row->length)
      row->entries[k] =
          -noise(i * (row->first + k)) / (1 + abs(row->first + k - i));
    row->inverse = 1 / (row->entries[i - row->first] = 8 + noise(i));
    s.r[i] = 1;
  }
}

static float sdot(int n, const float *a, const float *b) {
  float sum = 0;
  FOR (k, n)
    sum += a[k] * b[k];
  return sum;
}

static void work(int t) {
  const int first = t * s.order / T, own = (t + 1) * s.order / T - first;
  double before = 1;
  FOR (iteration, 10) {
    BLOCK (i, s.order)
      s.z[i] = s.rows[i].inverse * s.r[i];
    const double rho = sumAsReduction(t, sdot(own, s.r + first, s.z + first));
    if (rho < 1e-20)
      break;
    BLOCK (i, s.order)
      s.p[i] = s.z[i] + rho / before * s.p[i];
    meet();
    BLOCK (i, s.order)
      s.q[i] = sdot(s.rows[i].length, s.rows[i].entries, s.p + s.rows[i].first);
    const float alpha =
        rho / sumAsReduction(t, sdot(own, s.p + first, s.q + first));
    BLOCK (i, s.order)
      s.x[i] += alpha * s.p[i], s.r[i] -= alpha * s.q[i];
    before = rho;
  }
}

static void reportAsReduction(void) { keep(sdot(s.order, s.x, s.x)); }

KERNELS({.name = "banded-cg",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = reportAsReduction})
