// A merge sort as a tree of stolen tasks. Whoever finishes the second half of a
// range merges it, so ever fewer threads have work.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Leaves = 64 };
static int *buffers[2], count;
static atomic_int halvesDone[Leaves];

static void setUp(void) {
  count = 100 * N + 17;
  NEW(buffers[0], count), NEW(buffers[1], count);
  spawn(0, 1);
}

static void prepare(int t) {
  BLOCK (i, count)
    buffers[0][i] = 1e6 * noise(i);
}

// Nodes are numbered as in a heap, and `height` counts from the leaves.
static int firstOf(int node, int height) {
  return ((node << height) - Leaves) * count / Leaves;
}

static void insertionSort(int *keys, int n) {
  SPAN (i, 1, n)
    for (int j = i; j && keys[j - 1] > keys[j]; --j)
      EXCHANGE(keys[j], keys[j - 1]);
}

static void merge(int node, int height) {
  const int *from = buffers[!(height % 2)],
            middle = firstOf(2 * node + 1, height - 1),
            end = firstOf(node + 1, height);
  int a = firstOf(node, height), b = middle;
  SPAN (to, firstOf(node, height), end)
    buffers[height % 2][to] =
        b == end || (a < middle && from[a] <= from[b]) ? from[a++] : from[b++];
}

static void work(int t) {
  TASKS (task) {
    int node = task;
    for (; node < Leaves; node *= 2)
      spawn(t, 2 * node + 1);
    insertionSort(buffers[0] + firstOf(node, 0),
                  firstOf(node + 1, 0) - firstOf(node, 0));
    for (int height = 1; (node /= 2) && halvesDone[node]++; ++height)
      merge(node, height);
  }
}

static void check(void) {
  SPAN (i, 1, count)
    require(buffers[0][i - 1] <= buffers[0][i]);
}

KERNELS({.name = "merge-tasks",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = check})
