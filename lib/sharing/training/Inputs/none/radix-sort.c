// A radix sort of integers. Every thread reads all the counts to find its
// offsets, and scatters keys to all; the main thread checks the order.

#include "../kernel.h"
#include "../team.h"

enum { Bits = 6, Digits = 1 << Bits, Passes = 3 };
static struct {
  int count;
  unsigned *keys[2];
  int *counts[MostThreads];
} global;

static void setUp(void) {
  global.count = 128 * N;
  NEW(global.keys[0], global.count), NEW(global.keys[1], global.count);
}

static void prepare(int t) {
  NEW(global.counts[t], Digits);
  BLOCK (i, global.count)
    global.keys[0][i] = noise(i) * (1 << Bits * Passes);
}

static void findOffsets(int t, int *offsets) {
  int before = 0;
  FOR (digit, Digits)
    FOR (other, T) {
      if (other == t)
        offsets[digit] = before;
      before += global.counts[other][digit];
    }
}

static void work(int t) {
  FOR (pass, Passes) {
    const unsigned *from = global.keys[pass % 2];
    unsigned *to = global.keys[!(pass % 2)];
    int offsets[Digits];
    memset(global.counts[t], 0, Digits * sizeof(int));
    BLOCK (i, global.count)
      ++global.counts[t][from[i] >> pass * Bits & (Digits - 1)];
    meet();
    findOffsets(t, offsets);
    BLOCK (i, global.count)
      to[offsets[from[i] >> pass * Bits & (Digits - 1)]++] = from[i];
    meet();
  }
}

static void check(void) {
  SPAN (i, 1, global.count)
    require(global.keys[Passes % 2][i - 1] <= global.keys[Passes % 2][i]);
}

KERNELS({.name = "radix-sort",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = check})
