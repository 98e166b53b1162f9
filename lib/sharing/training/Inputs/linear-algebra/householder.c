// QR of a tall matrix by reflections, with columns dealt in pairs. A column's
// owner announces its reflector, and the others run ahead as they can.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

typedef struct {
  double *entries, scale, diagonal;
} Column;
static Column columns[72];
static Progress reflectors;
static int height, width;

static int owner(int j) { return j / 2 % T; }

static void setUp(void) { height = 2 * N + 9, width = N + 3; }

static void prepare(int t) {
  FOR (j, width)
    if (owner(j) == t) {
      NEW(columns[j].entries, height);
      FOR (i, height)
        columns[j].entries[i] = noise(j * height + i) - 0.5;
    }
}

static void makeReflector(int k) {
  double *v = columns[k].entries, squares = 0;
  SPAN (i, k, height)
    squares += v[i] * v[i];
  columns[k].diagonal = -copysign(sqrt(squares), v[k]);
  v[k] -= columns[k].diagonal;
  columns[k].scale = 1 / (columns[k].diagonal * v[k]);
}

static void reflect(double *x, int k) {
  const double *v = columns[k].entries;
  double along = 0;
  SPAN (i, k, height)
    along += v[i] * x[i];
  along *= columns[k].scale;
  SPAN (i, k, height)
    x[i] += along * v[i];
}

static void work(int t) {
  FOR (k, width) {
    if (owner(k) == t)
      makeReflector(k), advance(&reflectors);
    await(&reflectors, k + 1);
    SPAN (j, k + 1, width)
      if (owner(j) == t)
        reflect(columns[j].entries, k);
  }
}

static void reportAsReduction(void) {
  double volume = 0;
  FOR (k, width)
    volume += log(fabs(columns[k].diagonal));
  keep(volume);
}

KERNELS({.name = "householder",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = reportAsReduction})
