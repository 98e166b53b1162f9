// An undirected graph with weights, in compressed rows.

#pragma once

#include "team.h"

typedef struct {
  int vertices, *first, *target, *weight;
} Graph;

#define EDGES(e, graph, v) SPAN (e, (graph).first[v], (graph).first[(v) + 1])

/// A share `local` of the edges join vertices with close numbers. The others
/// favour low numbers, which so become hubs.
static inline Graph newGraph(int vertices, int degree, double local) {
  Graph g = {vertices};
  const int edges = vertices * degree / 2;
  NEW(g.first, vertices + 2), NEW(g.target, 2 * edges),
      NEW(g.weight, 2 * edges);
  FOR (filling, 2) {
    FOR (e, edges) {
      const double far = noise(3 * e);
      const int a = e % vertices, b = noise(3 * e + 1) < local
                                          ? (a + 1 + (int)(20 * far)) % vertices
                                          : far * far * vertices;
      FOR (end, 2) {
        const int slot = g.first[(end ? b : a) + 2 - filling]++;
        if (filling)
          g.target[slot] = end ? a : b,
          g.weight[slot] = 1 + 9 * noise(3 * e + 2);
      }
    }
    FOR (v, filling ? 0 : vertices)
      g.first[v + 2] += g.first[v + 1];
  }
  return g;
}
