// Smoothed-particle hydrodynamics in a tank. Thread 0 sorts the particles into
// cells at every third step, and the main thread writes them out.

#include "../kernel.h"
#include "../team.h"

typedef struct {
  float x, y, u, v, density, pressure;
} Drop;
enum { Across = 8, MostCells = Across * 34 };
static Drop drops[1024], spare[1024];
static int count, rows, cellStart[MostCells + 2];
#define NEAR(j, cell)                                                          \
  SPAN (row, most(0, cell / Across - 1), least(rows, cell / Across + 2))       \
    SPAN (j, cellStart[row * Across + most(0, cell % Across - 1)],             \
          cellStart[row * Across + least(Across, cell % Across + 2)])
static void setUp(void) { count = 14 * N, rows = N / 2 + 2; }

static void prepare(int t) {
  BLOCK (i, count)
    drops[i] = (Drop){0.5f * (i % 14) + 0.2 * noise(i),
                      0.5f * (i / 14) + 0.2 * noise(~i)};
}

static int cellOf(const Drop *d) {
  return most(0, least(rows - 1, d->y)) * Across +
         most(0, least(Across - 1, d->x));
}

static void sortAsNone(void) {
  memset(cellStart, 0, sizeof cellStart);
  FOR (i, count)
    spare[i] = drops[i], ++cellStart[cellOf(&drops[i]) + 2];
  FOR (c, rows * Across)
    cellStart[c + 2] += cellStart[c + 1];
  FOR (i, count)
    drops[cellStart[cellOf(&spare[i]) + 1]++] = spare[i];
}

static void measure(Drop *d) {
  const int cell = cellOf(d);
  d->density = 0.1f;
  NEAR(j, cell) {
    const float dx = d->x - drops[j].x, dy = d->y - drops[j].y,
                w = 1 - dx * dx - dy * dy;
    if (w > 0)
      d->density += w * w * w;
  }
  d->pressure = 2 * (d->density - 2.5f);
}

static void accelerate(Drop *d) {
  const int cell = cellOf(d);
  NEAR(j, cell) {
    const float dx = d->x - drops[j].x, dy = d->y - drops[j].y,
                square = dx * dx + dy * dy;
    if (square >= 1 || square == 0)
      continue;
    const float r = sqrtf(square),
                push = 0.05f * (d->pressure + drops[j].pressure) /
                       drops[j].density * (1 - r) * (1 - r) / r;
    d->u += push * dx, d->v += push * dy;
  }
  d->v -= 0.02f;
}

static void work(int t) {
  FOR (step, 9) {
    if (step % 3 == 0) {
      if (t == 0)
        sortAsNone();
      meet();
    }
    BLOCK (i, count)
      measure(&drops[i]);
    meet();
    BLOCK (i, count)
      accelerate(&drops[i]);
    meet();
    BLOCK (i, count)
      drops[i].x = fabsf(drops[i].x + 0.1f * drops[i].u),
      drops[i].y = fabsf(drops[i].y + 0.1f * drops[i].v);
    meet();
  }
}

static void outputAsNone(void) {
  FOR (i, count)
    keep(drops[i].x + drops[i].y);
}

KERNELS({.name = "dam-break",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = outputAsNone})
