// Sorts bell-shaped keys several times, by scattering them into buckets that
// are then claimed and counted. Buckets are of very uneven size.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Buckets = 32, Range = 64 };
static short *keys, *scattered, *sorted;
static int count, starts[Buckets + 1];
static atomic_int sizes[Buckets], nextBucket;

static void setUp(void) {
  count = 96 * N;
  NEW(keys, count), NEW(scattered, count), NEW(sorted, count);
}

static void prepare(int t) {
  CHUNK (i, 0, count)
    keys[i] = (noise(i) + noise(~i) + noise(i + count)) / 3 * Buckets * Range;
}

static void sortBucket(int b) {
  int counts[Range] = {0}, to = starts[b];
  SPAN (i, starts[b], starts[b + 1])
    ++counts[scattered[i] % Range];
  FOR (low, Range)
    FOR (k, counts[low])
      sorted[to++] = b * Range + low;
}

static void work(int t) {
  FOR (round, 4) {
    int own[Buckets] = {0};
    CHUNK (i, 0, count)
      ++own[keys[i] / Range];
    FOR (b, Buckets)
      own[b] = atomic_fetch_add(&sizes[b], own[b]);
    meet();
    if (t == 0) {
      FOR (b, Buckets)
        starts[b + 1] = starts[b] + atomic_exchange(&sizes[b], 0);
      nextBucket = 0;
    }
    meet();
    CHUNK (i, 0, count)
      scattered[starts[keys[i] / Range] + own[keys[i] / Range]++] = keys[i];
    meet();
    CLAIM (b, &nextBucket, Buckets)
      sortBucket(b);
    if (t == 0)
      keys[round] = round;
  }
}

static void check(void) {
  for (int i = 16; i < count; i += 16)
    require(sorted[i - 16] <= sorted[i]);
}

KERNELS({.name = "bucket-sort",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = check})
