// An ordered index that all threads search and grow, locking hand over hand.
// The top of the tree is read by all, and the main thread walks it.

#include "../kernel.h"
#include "../random.h"
#include "../team.h"

typedef struct Node {
  pthread_mutex_t mutex;
  int key, copies;
  struct Node *child[2];
} Node;
static Node root = {.key = 1 << 11};
static int inserted[MostThreads];

// Returns how many copies of the key there were.
static int visit(int key, int adding) {
  Node *node = &root;
  pthread_mutex_lock(&node->mutex);
  while (node->key != key) {
    Node **link = &node->child[key > node->key];
    if (!*link && !adding)
      break;
    if (!*link)
      NEW(*link, 1)->key = key;
    Node *next = *link;
    pthread_mutex_lock(&next->mutex), pthread_mutex_unlock(&node->mutex);
    node = next;
  }
  const int copies = node->key == key ? node->copies : 0;
  if (adding)
    ++node->copies;
  pthread_mutex_unlock(&node->mutex);
  return copies;
}

static void work(int t) {
  unsigned seed = t;
  BLOCK (operation, 40 * N) {
    const int adding = below(&seed, 4) <= t % 3;
    keep(visit(below(&seed, 1 << 12), adding));
    inserted[t] += adding;
    if (operation % 8 == 0)
      sched_yield();
  }
}

static int total(const Node *node) {
  return node ? node->copies + total(node->child[0]) + total(node->child[1])
              : 0;
}

static void check(void) {
  int expected = 0;
  FOR (t, T)
    expected += inserted[t];
  require(total(&root) == expected);
}

KERNELS({.name = "locked-tree", .work = work, .finish = check})
