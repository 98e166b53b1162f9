// Several sources feed parsers, then one filter, then a writer that is thread
// 0. Parsers share a table of names, and most records are dropped.

#include "../bytes.h"
#include "../channel.h"
#include "../kernel.h"
#include "../team.h"

enum { Length = 768 };
typedef struct {
  int count;
  struct {
    short name, length;
    unsigned line;
  } words[Length / 2];
} Records;
static unsigned names[512];
static Channel raw, parsed, chosenRecords;
static int sources;

static void setUp(void) {
  sources = 1 + T / 6;
  openChannel(&raw, 8, sources), openChannel(&parsed, 8, T - 2 - sources),
      openChannel(&chosenRecords, 4, 1);
}

static int intern(const Byte *word, int length) {
  const unsigned hash = hashBytes(1, word, length) | 1;
  int slot = hash / 2 % 512;
  HOLDING (&lock) {
    while (names[slot] && names[slot] != hash)
      slot = (slot + 1) % 512;
    if (!names[slot])
      names[slot] = hash;
  }
  return slot;
}

static Records *parse(const Byte *text) {
  Records *records;
  NEW(records, 1);
  for (int i = 0, first = 0, line = 0; i < Length; ++i)
    if (text[i] <= ' ') {
      records->words[records->count].name = intern(text + first, i - first);
      records->words[records->count].length = i - first,
      records->words[records->count++].line = line;
      first = i + 1, line += text[i] == '\n';
    }
  return records;
}

static void filter(Records *records) {
  int kept = 0;
  FOR (k, records->count)
    if (records->words[k].length > 5)
      records->words[kept++] = records->words[k];
  records->count = kept;
}

static void work(int t) {
  Records *records;
  Byte *text;
  if (t == 0) {
    RECEIVE (records, &chosenRecords) {
      FOR (k, records->count)
        keep(records->words[k].name + records->words[k].line);
      free(records);
    }
  } else if (t == 1) {
    RECEIVE (records, &parsed)
      filter(records), post(&chosenRecords, records);
    leave(&chosenRecords);
  } else if (t < 2 + sources) {
    FOR (number, 2 * N / sources)
      fillText(NEW(text, Length), Length, t * 999 + number), post(&raw, text);
    leave(&raw);
  } else {
    RECEIVE (text, &raw)
      post(&parsed, parse(text)), free(text);
    leave(&parsed);
  }
}

KERNELS({.name = "log-shipper", .setUp = setUp, .work = work})
