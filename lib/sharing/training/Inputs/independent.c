#include "kernel.h"

static void vectors(int t) {
  BLOCK (i, 32 * N)
    A[i] = noise(i), B[i] = 1;
}

static void triad(int t) {
  FOR (round, 4)
    BLOCK (i, 32 * N)
      C[i] = A[i] + round * B[i];
}

static void options(int t) {
  BLOCK (i, 32 * N)
    C[i] = A[i] * erfc(-log(A[i] + 0.5) / sqrt(B[i])) / 2;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) -
         (*(const double *)a < *(const double *)b);
}

static void privateSort(int t) {
  double *own = malloc(8 * N * sizeof *own);
  FOR (i, 8 * N)
    own[i] = noise(t + i);
  qsort(own, 8 * N, sizeof *own, ascending);
  sink = own[N];
  free(own);
}

// Each reports one number at the end.
static void walks(int t) {
  double place = 0;
  FOR (step, 64 * N)
    place += noise(t * 64 * N + step) - 0.5;
  C[t] = place;
  meet();
  if (t == 0)
    FOR (other, T)
      sink = C[other];
}

static void table(int t) {
  FOR (i, t == 0 ? 256 : 0)
    A[i] = floor(256 * noise(i));
}

// All look things up in a table that never changes.
static void cipher(int t) {
  int state = t;
  BLOCK (i, 64 * N)
    C[i] = state = (int)A[(state + i) & 255];
}

// Simulations that keep in step, though they have nothing to tell each other.
static void ensemble(int t) {
  double *x = C + 16 * t;
  x[0] = x[1] = x[2] = 1 + t;
  FOR (period, 6) {
    FOR (step, N) {
      x[0] += 0.01 * (x[1] - x[0]);
      x[1] += 0.001 * (x[0] * (28 - x[2]) - x[1]);
      x[2] += 0.001 * (x[0] * x[1] - 2.7 * x[2]);
    }
    meet();
  }
}

static void trees(int t) {
  struct Node {
    struct Node *child[2];
    double key;
  } *root = NULL, *nodes = calloc(4 * N, sizeof *nodes);
  FOR (i, 4 * N) {
    struct Node **link = &root;
    for (nodes[i].key = noise(t * N + i); *link;)
      link = &(*link)->child[nodes[i].key > (*link)->key];
    *link = &nodes[i];
  }
  sink = root->key;
  free(nodes);
}

KERNELS({"triad", vectors, triad}, {"options", vectors, options},
        {"private-sort", NULL, privateSort}, {"walks", NULL, walks},
        {"cipher", table, cipher}, {"ensemble", NULL, ensemble},
        {"trees", NULL, trees})
