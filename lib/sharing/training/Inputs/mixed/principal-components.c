// Sums a covariance matrix from private parts, finds its leading directions by
// repeated products, and then scores each sample alone.

#include "../kernel.h"
#include "../team.h"

enum { Features = 32, Directions = 4 };
static float (*samples)[Features],
    covariance[Features][Features], basis[2][Directions][Features];
static int count;

static void setUp(void) {
  NEW(samples, count = 8 * N);
  FOR (d, Directions)
    basis[0][d][d] = 1;
}

static void prepare(int t) {
  BLOCK (s, count)
    FOR (f, Features)
      samples[s][f] = noise(s * Features + f) + noise(s + f / 8) - 1;
}

static void accumulateAsReduction(int t) {
  float own[Features][Features] = {0};
  BLOCK (s, count)
    FOR (f, Features)
      FOR (g, Features)
        own[f][g] += samples[s][f] * samples[s][g];
  HOLDING (&lock)
    FOR (f, Features)
      FOR (g, Features)
        covariance[f][g] += own[f][g] / count;
  meet();
}

static float dot(const float *a, const float *b) {
  float sum = 0;
  FOR (f, Features)
    sum += a[f] * b[f];
  return sum;
}

static void iterateAsLinearAlgebra(int t, float own[][Features]) {
  FOR (step, 13) {
    memcpy(own, basis[step % 2], sizeof basis[0]);
    FOR (d, Directions) {
      FOR (e, d) {
        const float along = dot(own[d], own[e]);
        FOR (f, Features)
          own[d][f] -= along * own[e][f];
      }
      const float scale = 1 / sqrtf(dot(own[d], own[d]));
      FOR (f, Features)
        own[d][f] *= scale;
      BLOCK (f, Features)
        basis[!(step % 2)][d][f] = dot(covariance[f], own[d]);
    }
    meet();
  }
}

static void scoreAsIndependent(int t, float own[][Features]) {
  BLOCK (s, count)
    FOR (d, Directions)
      keep(tanhf(dot(samples[s], own[d])));
}

static void work(int t) {
  float own[Directions][Features];
  accumulateAsReduction(t);
  iterateAsLinearAlgebra(t, own);
  scoreAsIndependent(t, own);
}

KERNELS({.name = "principal-components",
         .setUp = setUp,
         .prepare = prepare,
         .work = work})
