// Forward substitution for several right-hand sides. Thread 0 solves each
// diagonal block alone, and the rows below are divided anew each time.

#include "../kernel.h"
#include "../team.h"

enum { Sides = 6, Step = 12, MostRows = 200 };
static float lower[MostRows * (MostRows + 1) / 2], x[MostRows][Sides];
static struct {
  int order;
  long operations[MostThreads];
} stats;

static float *row(int i) { return lower + i * (i + 1) / 2; }

static void setUp(void) { stats.order = 3 * N; }

static void prepare(int t) {
  CYCLIC (i, stats.order) {
    FOR (j, i)
      row(i)[j] = noise(i * N + j) - 0.5;
    row(i)[i] = 8;
    FOR (side, Sides)
      x[i][side] = noise(i + side);
  }
}

static void subtractKnown(int t, int i, int from, int to) {
  SPAN (j, from, to)
    FOR (side, Sides)
      x[i][side] -= row(i)[j] * x[j][side];
  stats.operations[t] += 2 * Sides * (to - from);
}

static void work(int t) {
  for (int k = 0; k < stats.order; k += Step) {
    const int end = least(k + Step, stats.order);
    if (t == 0)
      SPAN (i, k, end) {
        subtractKnown(t, i, k, i);
        FOR (side, Sides)
          x[i][side] /= row(i)[i];
      }
    meet();
    CHUNK (i, end, stats.order)
      subtractKnown(t, i, k, end);
    meet();
  }
}

static void report(void) {
  keep(x[stats.order - 1][0]);
  FOR (t, T)
    keep(stats.operations[t]);
}

KERNELS({.name = "triangular-solves",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = report})
