// Convolves two tables of integers by Walsh-Hadamard transforms. Low stages
// stay in a block, and high ones run down columns of the same array.

#include "../kernel.h"
#include "../team.h"

enum { Block = 64 };
static long *left, *right;
static struct {
  int blocks;
  long total;
} job;

static void setUp(void) {
  job.blocks = N;
  NEW(left, N * Block), NEW(right, N * Block);
}

static void prepare(int t) {
  BLOCK (i, job.blocks * Block)
    left[i] = 9 * noise(i), right[i] = noise(~i) < 0.1;
}

static void butterflies(long *x, int n, int stride) {
  for (int half = 1; half < n; half *= 2)
    for (int first = 0; first < n; first += 2 * half)
      SPAN (i, first, first + half) {
        const long a = x[i * stride], b = x[(i + half) * stride];
        x[i * stride] = a + b, x[(i + half) * stride] = a - b;
      }
}

static void transform(int t, long *x) {
  BLOCK (block, job.blocks)
    butterflies(x + block * Block, Block, 1);
  meet();
  CHUNK (column, 0, Block)
    butterflies(x + column, job.blocks, Block);
  meet();
}

static void work(int t) {
  transform(t, right);
  FOR (round, 2) {
    transform(t, left);
    BLOCK (i, job.blocks * Block)
      left[i] *= right[i];
    meet();
    transform(t, left);
    BLOCK (i, job.blocks * Block)
      left[i] /= job.blocks * Block;
    meet();
  }
}

static void checkAsReduction(void) {
  FOR (i, job.blocks * Block)
    job.total += left[i];
  require(job.total > 0);
}

KERNELS({.name = "xor-convolution",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = checkAsReduction})
