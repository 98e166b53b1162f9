// K-means with partial sums that thread 0 merges at each step. The centres flow
// back to all, and the points may come from the main thread.

#include "../kernel.h"
#include "../team.h"

enum { Dimensions = 6, Clusters = 7 };
typedef struct {
  float sums[Clusters][Dimensions];
  int counts[Clusters], moved;
} Partial;
static float (*points)[Dimensions], centres[Clusters][Dimensions];
static Partial *partials[MostThreads];
static int count, *membership, moved;

static void setUp(void) {
  count = 12 * N;
  NEW(points, count), NEW(membership, count);
  FOR (c, Clusters)
    FOR (d, Dimensions)
      centres[c][d] = noise(c * Dimensions + d);
}

static void prepare(int t) {
  NEW(partials[t], 1);
  CHUNK (i, 0, count)
    FOR (d, Dimensions)
      points[i][d] = noise(i * Dimensions + d);
}

static int nearest(const float *point) {
  int best = 0;
  float lowest = INFINITY;
  FOR (c, Clusters) {
    float square = 0;
    FOR (d, Dimensions)
      square += (point[d] - centres[c][d]) * (point[d] - centres[c][d]);
    if (square < lowest)
      lowest = square, best = c;
  }
  return best;
}

static void merge(void) {
  Partial all = {0};
  FOR (t, T) {
    FOR (c, Clusters) {
      all.counts[c] += partials[t]->counts[c];
      FOR (d, Dimensions)
        all.sums[c][d] += partials[t]->sums[c][d];
    }
    all.moved += partials[t]->moved;
  }
  FOR (c, Clusters)
    FOR (d, Dimensions)
      centres[c][d] = all.sums[c][d] / most(1, all.counts[c]);
  moved = all.moved;
}

static void work(int t) {
  Partial *own = partials[t];
  FOR (step, 12) {
    memset(own, 0, sizeof *own);
    CHUNK (i, 0, count) {
      const int c = nearest(points[i]);
      own->moved += c != membership[i], membership[i] = c, ++own->counts[c];
      FOR (d, Dimensions)
        own->sums[c][d] += points[i][d];
    }
    meet();
    if (t == 0)
      merge();
    meet();
    if (!moved)
      break;
  }
  keep(centres[0][0]);
}

KERNELS({.name = "k-means", .setUp = setUp, .prepare = prepare, .work = work})
