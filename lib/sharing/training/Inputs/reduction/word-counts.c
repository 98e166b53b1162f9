// Counts words into private tables, which are merged in pairs up a tree. Keys
// point into the text, so merging also reads other threads' input.

#include "../bytes.h"
#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Slots = 512 };
typedef struct {
  const Byte *word;
  int length, count;
} Entry;
static Entry *tables[MostThreads];
static Progress merged[MostThreads];
static Byte *texts[MostThreads];

static int lengthOf(int t) { return N * (24 + 8 * (t % 3)); }

static void prepare(int t) {
  NEW(tables[t], Slots);
  fillText(NEW(texts[t], lengthOf(t)), lengthOf(t), t);
}

static void add(Entry *table, Entry entry) {
  int slot = hashBytes(0, entry.word, entry.length) % Slots;
  while (table[slot].count &&
         (table[slot].length != entry.length ||
          memcmp(table[slot].word, entry.word, entry.length)))
    slot = (slot + 1) % Slots;
  if (table[slot].count)
    table[slot].count += entry.count;
  else
    table[slot] = entry;
}

static void work(int t) {
  for (int i = 0, first = 0; i < lengthOf(t); ++i)
    if (texts[t][i] <= ' ')
      add(tables[t], (Entry){texts[t] + first, i - first, 1}), first = i + 1;
  for (int gap = 1; !(t & gap) && t + gap < T; gap *= 2) {
    await(&merged[t + gap], 1);
    FOR (slot, Slots)
      if (tables[t + gap][slot].count)
        add(tables[t], tables[t + gap][slot]);
  }
  advance(&merged[t]);
}

static void report(void) {
  int commonest = 0;
  FOR (slot, Slots)
    commonest = most(commonest, tables[0][slot].count);
  keep(commonest);
}

KERNELS(
    {.name = "word-counts", .prepare = prepare, .work = work, .finish = report})
