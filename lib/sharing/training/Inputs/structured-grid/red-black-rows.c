// Red-black relaxation on an array of row pointers. Thread 0 fills the grid
// after the team has started, and the main thread checks all of it.

#include "../kernel.h"
#include "../team.h"

static struct {
  double **grid, **source, omega, worst;
  int rows, sweeps;
} * global;

static void readProblem(void) {
  NEW(global, 1);
  global->rows = 2 * N + 2, global->omega = 1.4, global->sweeps = 16;
  NEW(global->grid, global->rows), NEW(global->source, global->rows);
  FOR (i, global->rows) {
    NEW(global->grid[i], N + 2), NEW(global->source[i], N + 2);
    FOR (j, N + 2)
      global->grid[i][j] = i == 0,
      global->source[i][j] = 0.01 * noise(i * N + j);
  }
}

static double relaxRow(int i, int colour) {
  double *row = global->grid[i], worst = 0;
  const double *above = global->grid[i - 1], *under = global->grid[i + 1];
  for (int j = 1 + (i + colour) % 2; j <= N; j += 2) {
    const double delta = 0.25 * (above[j] + under[j] + row[j - 1] + row[j + 1] +
                                 global->source[i][j]) -
                         row[j];
    row[j] += global->omega * delta;
    worst = fmax(worst, fabs(delta));
  }
  return worst;
}

static void work(int t) {
  if (t == 0)
    readProblem();
  meet();
  FOR (sweep, global->sweeps) {
    double worst = 0;
    FOR (colour, 2) {
      CHUNK (i, 1, global->rows - 1)
        worst = fmax(worst, relaxRow(i, colour));
      meet();
    }
    HOLDING (&lock)
      global->worst = fmax(global->worst, worst);
  }
}

static void checkAsNone(void) {
  double sum = global->worst;
  FOR (i, global->rows)
    FOR (j, N)
      sum += global->grid[i][j];
  keep(sum);
}

KERNELS({.name = "red-black-rows", .work = work, .finish = checkAsNone})
