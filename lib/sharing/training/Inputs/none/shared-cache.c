// A key-value cache in a chained hash table with striped locks. A few keys are
// hot, and entries are freed by other threads than made them.

#include "../kernel.h"
#include "../random.h"
#include "../team.h"

enum { Buckets = 128, Stripes = 16 };
typedef struct Entry {
  struct Entry *next;
  int key, words, hits;
  unsigned value[12];
} Entry;
static Entry *buckets[Buckets];
static pthread_mutex_t stripes[Stripes];
static struct {
  atomic_int hits, misses, entries;
} stats;

static Entry **locate(int key) {
  Entry **link = &buckets[key % Buckets];
  while (*link && (*link)->key != key)
    link = &(*link)->next;
  return link;
}

static void evict(int key) {
  Entry **link = locate(key), *entry = *link;
  if (entry)
    *link = entry->next, free(entry), --stats.entries;
}

static void store(int key, unsigned *seed) {
  Entry *entry;
  evict(key);
  NEW(entry, 1);
  entry->key = key, entry->words = 2 + below(seed, 11),
  entry->next = buckets[key % Buckets];
  FOR (i, entry->words)
    entry->value[i] = draw(seed);
  buckets[key % Buckets] = entry, ++stats.entries;
}

static unsigned fetch(int key, unsigned *seed) {
  Entry *entry = *locate(key);
  unsigned sum = 0;
  if (!entry) {
    ++stats.misses, store(key, seed);
    return 0;
  }
  ++entry->hits, ++stats.hits;
  FOR (i, entry->words)
    sum += entry->value[i];
  return sum;
}

static void work(int t) {
  unsigned seed = t;
  BLOCK (request, 80 * N) {
    const int key = below(&seed, 1 + below(&seed, 8 * N)),
              kind = below(&seed, 10);
    HOLDING (&stripes[key % Stripes])
      kind == 0  ? evict(key)
      : kind < 3 ? store(key, &seed)
                 : keep(fetch(key, &seed));
    if (request % 16 == 0)
      sched_yield();
  }
}

static void report(void) { keep(stats.hits - stats.misses + stats.entries); }

KERNELS({.name = "shared-cache", .work = work, .finish = report})
