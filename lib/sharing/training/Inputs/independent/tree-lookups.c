// Answers range queries from a search tree that the main thread built on the
// heap. Queries are claimed in batches, and each leaves one answer.

#include "../kernel.h"
#include "../random.h"
#include "../tasks.h"
#include "../team.h"

typedef struct Node {
  int key, value;
  struct Node *child[2];
} Node;
typedef struct {
  int low, high;
} Query;
static Node *root;
static Query *queries;
static int *answers, count;
static atomic_int nextBatch;

static void insert(int key, int value) {
  Node **link = &root;
  while (*link)
    link = &(*link)->child[key > (*link)->key];
  NEW(*link, 1);
  (*link)->key = key, (*link)->value = value;
}

static void setUp(void) {
  unsigned seed = 3;
  FOR (i, 24 * N)
    insert(below(&seed, 100000), i);
  count = 32 * N;
  NEW(queries, count), NEW(answers, count);
  FOR (q, count)
    queries[q].low = below(&seed, 100000),
    queries[q].high = queries[q].low + below(&seed, 500);
}

static int sumBetween(const Node *node, Query query) {
  if (!node)
    return 0;
  if (node->key < query.low || node->key > query.high)
    return sumBetween(node->child[node->key < query.low], query);
  return node->value + sumBetween(node->child[0], query) +
         sumBetween(node->child[1], query);
}

static void work(int t) {
  CLAIM (batch, &nextBatch, count / 16)
    SPAN (q, 16 * batch, 16 * batch + 16)
      keep(answers[q] = sumBetween(root, queries[q]));
}

KERNELS({.name = "tree-lookups", .setUp = setUp, .work = work})
