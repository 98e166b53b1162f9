// Connected components by a union-find without locks. Paths are halved by
// whoever walks them, and all lead to a few roots.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

typedef struct {
  int from, to;
} Edge;
static Edge *edges;
static atomic_int *parent, *sizes, nextChunk;
static int vertices, edgeCount;

static void setUp(void) {
  vertices = 48 * N, edgeCount = 64 * N;
  NEW(edges, edgeCount), NEW(parent, vertices), NEW(sizes, vertices);
}

static void prepare(int t) {
  BLOCK (v, vertices)
    parent[v] = v;
  BLOCK (e, edgeCount)
    edges[e] = (Edge){noise(e) * vertices, noise(~e) * vertices};
}

static int find(int v) {
  for (int above; (above = parent[v]) != v; v = above) {
    int expected = above;
    atomic_compare_exchange_weak(&parent[v], &expected, parent[above]);
  }
  return v;
}

static void unite(int a, int b) {
  while ((a = find(a)) != (b = find(b))) {
    int high = most(a, b);
    if (atomic_compare_exchange_strong(&parent[high], &high, least(a, b)))
      return;
  }
}

static void work(int t) {
  CLAIM (chunk, &nextChunk, edgeCount / 32)
    SPAN (e, 32 * chunk, 32 * chunk + 32)
      unite(edges[e].from, edges[e].to);
  meet();
  BLOCK (v, vertices)
    ++sizes[find(v)];
}

static void reportAsReduction(void) {
  int total = 0;
  FOR (v, vertices)
    total += sizes[v];
  require(total == vertices);
}

KERNELS({.name = "components",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = reportAsReduction})
