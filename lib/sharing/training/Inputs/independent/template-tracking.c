// Follows marks through frames by normalized correlation. Thread 0 loads each
// frame, and every mark keeps to its own template and its own thread.

#include "../kernel.h"
#include "../team.h"

enum { Patch = 6, Reach = 2, Side = 64, Frames = 5 };
typedef struct {
  float template[Patch][Patch];
  int x, y, trail[Frames][2];
} Mark;
static Mark marks[40];
static float frame[Side][Side];
static int count;

static float scenery(int y, int x) { return noise(y * 100 + x); }

static void setUp(void) { count = N / 2 + 3; }

static void prepare(int t) {
  CYCLIC (m, count) {
    marks[m].x = 14 + 30 * noise(m), marks[m].y = 14 + 30 * noise(~m);
    FOR (i, Patch)
      FOR (j, Patch)
        marks[m].template[i][j] =
            scenery(marks[m].y + i, marks[m].x + j) - 0.5f;
  }
}

static float correlation(const Mark *mark, int y, int x) {
  float product = 0, squares = 1e-6f;
  FOR (i, Patch)
    FOR (j, Patch)
      product += mark->template[i][j] * frame[y + i][x + j],
          squares += frame[y + i][x + j] * frame[y + i][x + j];
  return product / sqrtf(squares);
}

static void follow(Mark *mark, int number) {
  float best = -INFINITY;
  SPAN (y, mark->y - Reach, mark->y + Reach + 1)
    SPAN (x, mark->x - Reach, mark->x + Reach + 1) {
      const float score = correlation(mark, y, x);
      if (score > best)
        best = score, mark->trail[number][0] = x, mark->trail[number][1] = y;
    }
  mark->x = mark->trail[number][0], mark->y = mark->trail[number][1];
}

static void work(int t) {
  FOR (number, Frames) {
    if (t == 0)
      FOR (y, Side)
        FOR (x, Side)
          frame[y][x] = scenery(y, x + number);
    meet();
    CYCLIC (m, count)
      follow(&marks[m], number);
    meet();
  }
}

static void outputAsNone(void) {
  FOR (m, count)
    FOR (number, Frames)
      keep(marks[m].trail[number][0] + marks[m].trail[number][1]);
}

KERNELS({.name = "template-tracking",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = outputAsNone})
