// Sorts records with floating-point keys. Thread 0 picks splitters from
// samples, and each thread then pulls its range from all the others.

#include "../kernel.h"
#include "../team.h"

typedef struct {
  double key;
  int payload[2];
} Record;
static Record *parts[MostThreads], *results[MostThreads];
static double samples[4 * MostThreads], splitters[MostThreads + 1];
static int cuts[MostThreads][MostThreads + 1], each, sizes[MostThreads];

static void setUp(void) { each = 48 * N / T; }

static void prepare(int t) {
  NEW(parts[t], each);
  FOR (i, each)
    parts[t][i] = (Record){-log(1 - noise(t * each + i)), {t, i}};
}

static void shellSort(Record *records, int n) {
  for (int gap = n / 2; gap; gap = gap == 2 ? 1 : gap * 5 / 11)
    SPAN (i, gap, n)
      for (int j = i; j >= gap && records[j - gap].key > records[j].key;
           j -= gap)
        EXCHANGE(records[j], records[j - gap]);
}

static void chooseSplitters(void) {
  FOR (i, 4 * T)
    for (int j = i; j && samples[j - 1] > samples[j]; --j)
      EXCHANGE(samples[j], samples[j - 1]);
  FOR (t, T)
    splitters[t] = t < T - 1 ? samples[4 * t + 4] : INFINITY;
}

static void work(int t) {
  FOR (k, 4)
    samples[4 * t + k] = parts[t][k].key;
  shellSort(parts[t], each);
  meet();
  if (t == 0)
    chooseSplitters();
  meet();
  int cut = 0;
  FOR (to, T) {
    while (cut < each && parts[t][cut].key < splitters[to])
      ++cut;
    cuts[t][to + 1] = cut;
  }
  meet();
  NEW(results[t], each * T);
  FOR (from, T)
    SPAN (i, cuts[from][t], cuts[from][t + 1])
      results[t][sizes[t]++] = parts[from][i];
  shellSort(results[t], sizes[t]);
}

static void check(void) {
  int total = 0;
  FOR (t, T)
    total += sizes[t], keep(results[t][0].key);
  require(total == each * T);
}

KERNELS({.name = "sample-sort",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = check})
