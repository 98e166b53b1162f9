// Photons scatter through layers, and each batch's tallies are added to shared
// ones under a lock. Whoever adds last also judges the error.

#include "../kernel.h"
#include "../random.h"
#include "../tasks.h"
#include "../team.h"

enum { Layers = 40, Photons = 12 };
static struct {
  double absorbed[Layers], squares[Layers], escaped, error;
  int batches;
} tally;
static struct { double albedo, thickness; } tissue;
static atomic_int nextBatch;

static void setUp(void) { tissue.albedo = 0.8, tissue.thickness = 0.1; }

static double follow(double *absorbed, unsigned *seed) {
  double depth = 0, direction = 1, weight = 1;
  while (weight > 0.02) {
    depth -= direction * log(uniform(seed));
    if (depth < 0 || depth >= (Layers - 1) * tissue.thickness)
      return weight;
    absorbed[(int)(depth / tissue.thickness)] += weight * (1 - tissue.albedo);
    weight *= tissue.albedo, direction = 2 * uniform(seed) - 1;
  }
  return 0;
}

static void addBatch(const double *absorbed, double escaped) {
  FOR (layer, Layers)
    tally.absorbed[layer] += absorbed[layer],
        tally.squares[layer] += absorbed[layer] * absorbed[layer];
  tally.escaped += escaped;
  if (++tally.batches % 16 == 0)
    tally.error = sqrt(tally.squares[0]) / tally.batches;
}

static void work(int t) {
  CLAIM (batch, &nextBatch, 3 * N) {
    double absorbed[Layers] = {0}, escaped = 0;
    unsigned seed = batch;
    FOR (photon, Photons)
      escaped += follow(absorbed, &seed);
    HOLDING (&lock)
      addBatch(absorbed, escaped);
  }
}

static void report(void) {
  FOR (layer, Layers)
    keep(tally.absorbed[layer] / tally.escaped + tally.error);
}

KERNELS(
    {.name = "locked-tallies", .setUp = setUp, .work = work, .finish = report})
