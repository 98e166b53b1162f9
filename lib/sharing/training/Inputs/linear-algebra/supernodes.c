// Sparse Cholesky by supernodes, from task queues. The main thread finds the
// fill, and a panel is updated under its lock by whoever finishes another.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Width = 4, MostPanels = 80 };
typedef struct {
  pthread_mutex_t mutex;
  int count, waiting, rows[MostPanels], place[MostPanels];
  double (*blocks)[Width][Width];
} Panel;
static Panel panels[MostPanels];

static void setUp(void) {
  static char filled[MostPanels][MostPanels];
  const int n = N + 12;
  FOR (j, n) {
    Panel *p = &panels[j];
    SPAN (i, j, n)
      if (i == j || filled[j][i] ||
          noise(i * n + j) < (i >= N           ? 0.2
                              : i / 8 == j / 8 ? 0.3
                                               : 0.01))
        p->place[i] = p->count, p->rows[p->count++] = i;
    SPAN (b, 1, p->count)
      filled[p->rows[1]][p->rows[b]] = 1, ++panels[p->rows[b]].waiting;
    NEW(p->blocks, p->count);
    FOR (b, p->count)
      FOR (r, Width)
        FOR (c, Width)
          p->blocks[b][r][c] =
              noise(j + b + r * c) + (b == 0 && r == c ? n * Width : 0);
    if (!p->waiting)
      spawn(j % T, j);
  }
}

static void factorPanel(Panel *p) {
  double(*diagonal)[Width] = p->blocks[0];
  FOR (c, Width) {
    FOR (k, c)
      FOR (b, p->count)
        SPAN (r, b ? 0 : c, Width)
          p->blocks[b][r][c] -= p->blocks[b][r][k] * diagonal[c][k];
    const double scale = 1 / sqrt(diagonal[c][c]);
    FOR (b, p->count)
      FOR (r, Width)
        p->blocks[b][r][c] *= scale;
  }
}

static void modify(Panel *target, const Panel *source, int first) {
  SPAN (b, first, source->count) {
    double(*to)[Width] = target->blocks[target->place[source->rows[b]]];
    FOR (r, Width)
      FOR (c, Width)
        FOR (k, Width)
          to[r][c] -= source->blocks[b][r][k] * source->blocks[first][c][k];
  }
}

static void work(int t) {
  TASKS (j) {
    Panel *p = &panels[j];
    factorPanel(p);
    keep(p->blocks[0][0][0]);
    SPAN (b, 1, p->count) {
      Panel *target = &panels[p->rows[b]];
      HOLDING (&target->mutex) {
        modify(target, p, b);
        if (--target->waiting == 0)
          spawn(t, p->rows[b]);
      }
    }
  }
}

KERNELS({.name = "supernodes", .setUp = setUp, .work = work})
