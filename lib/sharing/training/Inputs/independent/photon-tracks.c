// Follows photons through layers of tissue. All threads look up the same tables,
// which the main thread has made, and the tracks differ much in length.

#include "../kernel.h"
#include "../random.h"

enum { Layers = 12, Colours = 48 };
typedef struct {
  float absorbs, scatters, forward;
} Tissue;

static Tissue tissues[Layers][Colours];
static double reflected[MostThreads][8];

static void setUp(void) {
  FOR (l, Layers)
    FOR (c, Colours)
      tissues[l][c] = (Tissue){0.02 + 0.1 * noise(l * Colours + c),
                               1 + noise(c * Layers + l), 0.7 + 0.02 * l};
}

static double follow(unsigned *seed) {
  const int colour = below(seed, Colours);
  double depth = 0.5, heading = 1, weight = 1;
  while (weight > 0.05 && depth >= 0 && depth < Layers) {
    const Tissue *here = &tissues[(int)depth][colour];
    const double total = here->absorbs + here->scatters;
    depth -= heading * log(1 - 0.999 * uniform(seed)) / total;
    weight *= here->scatters / total;
    heading = here->forward * heading + (1 - here->forward) * gaussian(seed);
  }
  return depth < 0 ? weight : 0;
}

static void work(int t) {
  unsigned seed = t + 1;
  BLOCK (photon, 60 * N)
    reflected[t][0] += follow(&seed);
}

static void finish(void) {
  FOR (t, T)
    sink += reflected[t][0];
}

KERNELS({.name = "photon-tracks",
         .setUp = setUp,
         .work = work,
         .finish = finish})
