// Shallow water on a torus, in 2D blocks that are allocated apart as arrays of
// row pointers. Ghost cells are copied before each half step.

#include "../kernel.h"
#include "../team.h"

typedef struct {
  int rows, columns, north, south, west, east;
  double **height, **u, **v;
} Patch;
static Patch patches[MostThreads];

static double **newField(const Patch *p) {
  double **field;
  NEW(field, p->rows + 2);
  FOR (i, p->rows + 2)
    NEW(field[i], p->columns + 2);
  return field;
}

static void prepare(int t) {
  const int across = T == 16 ? 4 : 2, row = t - t % across;
  Patch *p = &patches[t];
  *p = (Patch){N / 2,
               N / 2 + 3,
               (t + T - across) % T,
               (t + across) % T,
               row + (t + across - 1) % across,
               row + (t + 1) % across};
  p->height = newField(p), p->u = newField(p), p->v = newField(p);
  FOR (i, p->rows)
    FOR (j, p->columns)
      p->height[i + 1][j + 1] = 1 + 0.1 * noise((t * N + i) * N + j);
}

static void fetchHeights(Patch *p) {
  memcpy(p->height[p->rows + 1] + 1, patches[p->south].height[1] + 1,
         p->columns * sizeof(double));
  SPAN (i, 1, p->rows + 1)
    p->height[i][p->columns + 1] = patches[p->east].height[i][1];
}

static void fetchSpeeds(Patch *p) {
  SPAN (j, 1, p->columns + 1)
    p->v[0][j] = patches[p->north].v[p->rows][j];
  SPAN (i, 1, p->rows + 1)
    p->u[i][0] = patches[p->west].u[i][p->columns];
}

static void work(int t) {
  Patch *p = &patches[t];
  FOR (step, 12) {
    fetchHeights(p);
    SPAN (i, 1, p->rows + 1)
      SPAN (j, 1, p->columns + 1) {
        p->u[i][j] -= 0.2 * (p->height[i][j + 1] - p->height[i][j]);
        p->v[i][j] -= 0.2 * (p->height[i + 1][j] - p->height[i][j]);
      }
    meet();
    fetchSpeeds(p);
    SPAN (i, 1, p->rows + 1)
      SPAN (j, 1, p->columns + 1)
        p->height[i][j] -=
            0.2 * (p->u[i][j] - p->u[i][j - 1] + p->v[i][j] - p->v[i - 1][j]);
    meet();
  }
  keep(p->height[1][1]);
}

KERNELS({.name = "ghost-cells", .prepare = prepare, .work = work})
