// Barnes-Hut. All threads insert into one octree under locks, from pools of
// their own, and bodies are then dealt out again in the order of the tree.

#include "../kernel.h"
#include "../team.h"
#include "../vector.h"

typedef struct Node {
  Vector place, speed;
  double mass, size;
  int bodies;
  struct Node *child[8];
  pthread_mutex_t mutex;
} Node; // A body has no size.
static Node bodies[256], pools[16][512], root, *order[256];
static int count, ordered;

static void setUp(void) {
  count = 3 * N;
  FOR (i, count)
    order[i] = &bodies[i],
    bodies[i] = (Node){scaled(minus(somewhere(i), somewhere(~i)), 0.9),
                       .mass = 1. / count, .bodies = 1};
}

static int octant(Vector place, Vector centre) {
  return (place.x > centre.x) + 2 * (place.y > centre.y) +
         4 * (place.z > centre.z);
}

static void insertAsNone(Node *body, Node **pool) {
  Vector centre = {0};
  for (Node *cell = &root; cell;) {
    const int k = octant(body->place, centre);
    addScaled(&centre, (Vector){(k & 1) - 0.5, (k / 2 & 1) - 0.5, k / 4 - 0.5},
              cell->size / 2);
    Node *next = NULL;
    HOLDING (&cell->mutex) {
      next = cell->child[k];
      if (!next) {
        cell->child[k] = body;
      } else if (!next->size) {
        Node *split = (*pool)++;
        *split = (Node){.size = cell->size / 2};
        split->child[octant(next->place, centre)] = next;
        next = cell->child[k] = split;
      }
    }
    cell = next;
  }
}

static void weighAsNone(Node *cell, int deep) {
  Vector moment = {0};
  FOR (k, 8) {
    Node *child = cell->child[k];
    if (!child)
      continue;
    if (deep && child->size)
      weighAsNone(child, 1);
    cell->mass += child->mass, cell->bodies += child->bodies;
    addScaled(&moment, child->place, child->mass);
  }
  cell->place = scaled(moment, 1 / cell->mass);
}

static void listAsNone(Node *node) {
  if (node && !node->size)
    order[ordered++] = node;
  else if (node)
    FOR (k, 8)
      listAsNone(node->child[k]);
}

static void attract(Node *body, const Node *node) {
  const Vector apart = minus(node->place, body->place);
  const double square = dot(apart, apart) + 0.0025;
  if (node->size * node->size < 0.8 * square)
    addScaled(&body->speed, apart, 0.01 * node->mass / (square * sqrt(square)));
  else
    FOR (k, 8)
      if (node->child[k])
        attract(body, node->child[k]);
}

static void work(int t) {
  FOR (step, 3) {
    Node *pool = pools[t];
    if (t == 0)
      root = (Node){.size = 2}, ordered = 0;
    meet();
    BLOCK (i, count)
      insertAsNone(order[i], &pool);
    meet();
    CYCLIC (k, 8)
      if (root.child[k] && root.child[k]->size)
        weighAsNone(root.child[k], 1);
    meet();
    if (t == 0)
      weighAsNone(&root, 0), listAsNone(&root), require(root.bodies == count);
    meet();
    BLOCK (i, count)
      attract(order[i], &root);
    meet();
    BLOCK (i, count)
      addScaled(&order[i]->place, order[i]->speed, 0.01);
  }
}

KERNELS({.name = "locked-octree", .setUp = setUp, .work = work})
