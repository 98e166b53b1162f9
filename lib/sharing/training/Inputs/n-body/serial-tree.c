// A force-directed layout of points with a k-d tree that thread 0 rebuilds
// alone. Most of what the others read therefore comes from one thread.

#include "../kernel.h"
#include "../team.h"

typedef struct {
  float at[2], weight, extent;
  int left, right;
} Cell;
static float points[400][2];
static Cell cells[800];
static int count, used, order[400];

static void setUp(void) {
  count = 6 * N;
  FOR (i, count)
    order[i] = i;
}

static void prepare(int t) {
  CYCLIC (i, count)
    points[i][0] = noise(i), points[i][1] = noise(~i) * noise(i + 500);
}

static int buildAsNone(int *first, int n) {
  const int id = used++;
  Cell *cell = &cells[id];
  float spread[2] = {0};
  *cell = (Cell){.weight = n};
  FOR (k, n)
    FOR (d, 2)
      cell->at[d] += points[first[k]][d] / n;
  if (n == 1)
    return id;
  FOR (k, n)
    FOR (d, 2)
      spread[d] = fmaxf(spread[d], fabsf(points[first[k]][d] - cell->at[d]));
  const int axis = spread[1] > spread[0];
  int low = 0;
  FOR (k, n)
    if (points[first[k]][axis] < cell->at[axis]) {
      EXCHANGE(first[k], first[low]);
      ++low;
    }
  low = most(1, least(n - 1, low));
  cell->extent = 2 * spread[axis];
  cell->left = buildAsNone(first, low),
  cell->right = buildAsNone(first + low, n - low);
  return id;
}

static void repel(float *point) {
  int stack[400], depth = 1;
  float force[2] = {0};
  for (stack[0] = 0; depth;) {
    const Cell *cell = &cells[stack[--depth]];
    const float dx = point[0] - cell->at[0], dy = point[1] - cell->at[1],
                square = dx * dx + dy * dy + 1e-4f;
    if (cell->extent * cell->extent > 0.4f * square)
      stack[depth++] = cell->left, stack[depth++] = cell->right;
    else
      force[0] += cell->weight * dx / square,
          force[1] += cell->weight * dy / square;
  }
  FOR (d, 2)
    point[d] += 0.01f * (force[d] / count - point[d]);
}

static void work(int t) {
  FOR (step, 5) {
    if (t == 0)
      used = 0, buildAsNone(order, count);
    meet();
    CHUNK (k, 0, count)
      repel(points[order[k]]);
    meet();
  }
}

static void outputAsNone(void) {
  FOR (i, count)
    keep(points[i][0] + points[i][1]);
}

KERNELS({.name = "serial-tree",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = outputAsNone})
