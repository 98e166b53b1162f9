// Multigrid in a periodic cube. Each level is divided anew, so that the coarse
// ones fall to a few threads, which read from many.

#include "../kernel.h"
#include "../team.h"

typedef struct {
  int n;
  float *u, *f, *r;
} Level;
static Level levels[4];
#define AT(l, k, j, i)                                                         \
  ((((k) & (l->n - 1)) * l->n + ((j) & (l->n - 1))) * l->n + ((i) & (l->n - 1)))
static void setUp(void) {
  FOR (depth, 4) {
    Level *l = &levels[depth];
    l->n = N / 2 >> depth;
    const int cells = l->n * l->n * l->n;
    NEW(l->u, cells), NEW(l->f, cells), NEW(l->r, cells);
  }
}

static void prepare(int t) {
  const int n = levels->n;
  CHUNK (k, 0, n)
    FOR (i, n * n)
      levels->f[k * n * n + i] = noise(k * n * n + i) - 0.5;
}

static double residual(int t, Level *l) {
  double norm = 0;
  const float *u = l->u;
  CHUNK (k, 0, l->n)
    FOR (j, l->n)
      FOR (i, l->n) {
        const int c = AT(l, k, j, i);
        l->r[c] = l->f[c] - 6 * u[c] + u[AT(l, k - 1, j, i)] +
                  u[AT(l, k + 1, j, i)] + u[AT(l, k, j - 1, i)] +
                  u[AT(l, k, j + 1, i)] + u[AT(l, k, j, i - 1)] +
                  u[AT(l, k, j, i + 1)];
        norm += l->r[c] * l->r[c];
      }
  meet();
  return norm;
}

static void cycle(int t, Level *l) {
  if (l < levels + 3) {
    Level *c = l + 1;
    CHUNK (k, 0, c->n)
      FOR (j, c->n)
        FOR (i, c->n) {
          const float *r = l->r;
          c->r[AT(c, k, j, i)] = c->f[AT(c, k, j, i)] =
              r[AT(l, 2 * k, 2 * j, 2 * i)] +
              0.5f * (r[AT(l, 2 * k - 1, 2 * j, 2 * i)] +
                      r[AT(l, 2 * k + 1, 2 * j, 2 * i)]);
          c->u[AT(c, k, j, i)] = 0;
        }
    meet();
    cycle(t, c);
    CHUNK (k, 0, l->n)
      FOR (j, l->n)
        FOR (i, l->n)
          l->u[AT(l, k, j, i)] +=
              0.5f * (c->u[AT(c, k / 2, j / 2, i / 2)] +
                      c->u[AT(c, (k + 1) / 2, j / 2, i / 2)]);
    meet();
    residual(t, l);
  }
  CHUNK (k, 0, l->n)
    SPAN (i, k * l->n * l->n, (k + 1) * l->n * l->n)
      l->u[i] += l->r[i] / 8;
  meet();
}

static void work(int t) {
  FOR (round, 2) {
    keep(sumAsReduction(t, residual(t, levels)));
    cycle(t, levels);
  }
}

KERNELS({.name = "v-cycle", .setUp = setUp, .prepare = prepare, .work = work})
