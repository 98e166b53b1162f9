// Searches files for many words with one shared automaton. Files differ in size
// and are stolen, and matches go to a common log under a lock.

#include "../bytes.h"
#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { States = 128, Words = 12 };
typedef struct {
  Byte *text;
  int length, matches;
} File;
static unsigned char next[States][27], accepts[States];
static File files[128];
static struct { int count, file[64], offset[64]; } found;

static int letter(Byte c) { return c >= 'a' ? c - 'a' : 26; }

static void setUp(void) {
  int states = 1;
  FOR (w, Words) {
    Byte word[9];
    int state = 0;
    fillText(word, 9, 77 * w);
    for (int i = 0; word[i] > ' '; state = next[state][letter(word[i++])])
      if (!next[state][letter(word[i])])
        next[state][letter(word[i])] = states++;
    accepts[state] = 1;
  }
}

static void prepare(int t) {
  BLOCK (f, 2 * N) {
    files[f].length = 100 + 2000 * noise(f) * noise(~f);
    fillText(NEW(files[f].text, files[f].length), files[f].length, f);
    spawn(t, f);
  }
}

static void search(int f) {
  int state = 0;
  FOR (i, files[f].length) {
    state = next[state][letter(files[f].text[i])];
    if (accepts[state] && files[f].matches++ == 0)
      HOLDING (&lock)
        found.file[found.count % 64] = f, found.offset[found.count++ % 64] = i;
  }
}

static void work(int t) {
  TASKS (f)
    search(f);
}

static void outputAsNone(void) {
  FOR (k, least(64, found.count))
    keep(files[found.file[k]].matches + found.offset[k]);
}

KERNELS({.name = "text-search",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = outputAsNone})
