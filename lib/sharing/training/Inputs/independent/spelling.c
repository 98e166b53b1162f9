// Finds the nearest word of one dictionary for each of many misspellings. The
// threads share out the queries from a counter, and each reads all the words.

#include "../kernel.h"
#include "../random.h"

enum { Words = 400, Letters = 10 };
static char dictionary[Words][Letters];
static atomic_int taken;

static void spell(char *word, unsigned seed) {
  FOR (l, Letters)
    word[l] = 'a' + below(&seed, 9);
}

static void setUp(void) {
  FOR (w, Words)
    spell(dictionary[w], w + 1);
}

static int mismatches(const char *left, const char *right) {
  int best = Letters;
  FOR (shift, 3) {
    int count = shift;
    for (int l = 0; l + shift < Letters && count < best; ++l)
      count += left[l + shift] != right[l];
    best = count < best ? count : best;
  }
  return best;
}

static void work(int t) {
  for (int batch; (batch = atomic_fetch_add(&taken, 1)) < N; sched_yield()) {
    FOR (q, 3) {
      char query[Letters];
      spell(query, 1000 + 3 * batch + q);
      int best = Letters;
      FOR (w, Words) {
        const int distance = mismatches(query, dictionary[w]);
        best = distance < best ? distance : best;
      }
      sink += best;
    }
  }
}

KERNELS({.name = "spelling", .setUp = setUp, .work = work})
