// Finds sets of goods that are often bought together, by intersecting bitmaps.
// Each frequent set is a task, and its bitmap feeds later ones.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Goods = 24, MostWords = 16, MostSets = 600 };
typedef struct {
  int last, size, support;
  unsigned long baskets[MostWords];
} Set;
static Set *sets;
static atomic_int used = Goods;
static int words, threshold;

static void setUp(void) {
  words = N / 4, threshold = 64 * words / 12;
  NEW(sets, MostSets);
}

static void prepare(int t) {
  CYCLIC (good, Goods) {
    sets[good].last = good, sets[good].size = 1;
    FOR (basket, 64 * words)
      if (noise(basket * Goods + good) < 0.15 + 0.35 * noise(good))
        sets[good].baskets[basket / 64] |= 1ul << basket % 64;
    spawn(t, good);
  }
}

static Set joined(const Set *set, int good) {
  Set larger = {good, set->size + 1};
  FOR (w, words)
    larger.support += __builtin_popcountl(
        larger.baskets[w] = set->baskets[w] & sets[good].baskets[w]);
  return larger;
}

static void work(int t) {
  TASKS (s)
    SPAN (good, sets[s].last + 1, Goods) {
      const Set larger = joined(&sets[s], good);
      if (larger.support < threshold)
        continue;
      const int slot = used++;
      if (slot < MostSets)
        sets[slot] = larger, spawn(t, slot);
    }
}

static void output(void) {
  SPAN (s, Goods, least(used, MostSets))
    keep(sets[s].size * sets[s].support);
}

KERNELS({.name = "itemsets",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = output})
