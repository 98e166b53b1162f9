// Shortest paths on a road-like graph by relaxing active vertices in rounds.
// Distances are lowered by compare-and-swap, mostly within one's own part.

#include "../graph.h"
#include "../kernel.h"
#include "../team.h"

static Graph roads;
static atomic_int *distances;
static atomic_char *active;
static long relaxations[MostThreads];

static void setUp(void) {
  roads = newGraph(24 * N, 6, 0.9);
  NEW(distances, roads.vertices), NEW(active, roads.vertices);
}

static void prepare(int t) {
  BLOCK (v, roads.vertices)
    distances[v] = v == N ? 0 : 1 << 30, active[v] = v == N;
}

static int lower(int v, int distance) {
  for (int known = distances[v]; distance < known;)
    if (atomic_compare_exchange_weak(&distances[v], &known, distance)) {
      active[v] = 1;
      return 1;
    }
  return 0;
}

static void work(int t) {
  int changes;
  do {
    changes = 0;
    BLOCK (v, roads.vertices) {
      if (!active[v])
        continue;
      active[v] = 0;
      EDGES (e, roads, v)
        changes += lower(roads.target[e], distances[v] + roads.weight[e]);
    }
    relaxations[t] += changes;
  } while (lockedSumAsReduction(t, changes));
}

static void check(void) {
  FOR (v, roads.vertices)
    EDGES (e, roads, v)
      require(distances[roads.target[e]] <= distances[v] + roads.weight[e]);
  FOR (t, T)
    keep(relaxations[t]);
}

KERNELS({.name = "shortest-paths",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = check})
