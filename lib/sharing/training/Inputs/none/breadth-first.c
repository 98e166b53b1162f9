// Breadth-first search from several roots in a graph with hubs. Levels differ
// greatly in size, and finds are appended to one queue in batches.

#include "../graph.h"
#include "../kernel.h"
#include "../team.h"

static Graph graph;
static atomic_int *parents, queued;
static int *queue;

static void setUp(void) {
  graph = newGraph(32 * N, 8, 0.2);
  NEW(parents, graph.vertices), NEW(queue, graph.vertices);
}

static void flush(const int *found, int count) {
  memcpy(queue + atomic_fetch_add(&queued, count), found,
         count * sizeof *found);
}

static void expand(int t, int from, int to) {
  int found[32], count = 0;
  CHUNK (k, from, to)
    EDGES (e, graph, queue[k]) {
      int unseen = -1;
      const int v = graph.target[e];
      if (parents[v] >= 0 ||
          !atomic_compare_exchange_strong(&parents[v], &unseen, queue[k]))
        continue;
      found[count++] = v;
      if (count == 32)
        flush(found, count), count = 0;
    }
  flush(found, count);
}

static void work(int t) {
  FOR (search, 2) {
    const int root = 100 + 37 * search;
    BLOCK (v, graph.vertices)
      parents[v] = v == root ? root : -1;
    if (t == 0)
      queue[0] = root, queued = 1;
    meet();
    for (int from = 0, to = 1; from < to;) {
      expand(t, from, to);
      meet();
      from = to, to = queued;
      meet();
    }
  }
}

static void check(void) {
  FOR (k, queued)
    require(parents[queue[k]] >= 0);
}

KERNELS(
    {.name = "breadth-first", .setUp = setUp, .work = work, .finish = check})
