// Splits a stream into chunks, drops those already in a shared hash table, and
// packs the rest. Duplicates skip a stage; small teams merge two.

#include "../bytes.h"
#include "../channel.h"
#include "../kernel.h"
#include "../team.h"

enum { Length = 2048, Buckets = 64 };
typedef struct Chunk {
  const Byte *text;
  int length, packed;
  unsigned digest;
  Byte *out;
  struct Chunk *next;
} Chunk;
static struct {
  pthread_mutex_t mutex;
  Chunk *first;
} table[Buckets];
static Channel blocks, chunks, fresh, results;
static int pool, splitters;

static void setUp(void) {
  splitters = (T - 2) / 3, pool = (T - 2 - splitters) / 2;
  const int packers = T - 2 - splitters - pool;
  openChannel(&blocks, 4, 1), openChannel(&chunks, 64, most(1, splitters)),
      openChannel(&fresh, 64, pool), openChannel(&results, 64, pool + packers);
}

static void split(const Byte *text) {
  unsigned rolling = 0;
  for (int i = 0, first = 0; i < Length; ++i) {
    rolling = 2 * rolling + text[i];
    if (i < Length - 1 && (i - first < 160 || rolling % 61))
      continue;
    Chunk *chunk;
    NEW(chunk, 1);
    chunk->text = text + first, chunk->length = i + 1 - first, first = i + 1;
    post(&chunks, chunk);
  }
}

static int isNew(Chunk *chunk) {
  const int bucket =
      (chunk->digest = hashBytes(0, chunk->text, chunk->length)) % Buckets;
  Chunk *known = NULL;
  HOLDING (&table[bucket].mutex) {
    for (known = table[bucket].first; known && known->digest != chunk->digest;)
      known = known->next;
    if (!known)
      chunk->next = table[bucket].first, table[bucket].first = chunk;
  }
  return !known;
}

static void work(int t) {
  Chunk *chunk;
  Byte *text;
  if (t == 0) {
    FOR (number, N / 2) {
      fillText(NEW(text, Length), Length, noise(number) * N / 2);
      splitters ? post(&blocks, text) : split(text);
    }
    leave(splitters ? &blocks : &chunks);
  } else if (t <= splitters) {
    RECEIVE (text, &blocks)
      split(text);
    leave(&chunks);
  } else if (t <= splitters + pool) {
    RECEIVE (chunk, &chunks)
      post(isNew(chunk) ? &fresh : &results, chunk);
    leave(&fresh), leave(&results);
  } else if (t < T - 1) {
    RECEIVE (chunk, &fresh) {
      chunk->packed = packMatches(NEW(chunk->out, chunk->length), chunk->text,
                                  chunk->length, 0);
      post(&results, chunk);
    }
    leave(&results);
  } else {
    RECEIVE (chunk, &results)
      keep(hashBytes(chunk->digest, chunk->out, chunk->packed));
  }
}

KERNELS({.name = "backup-stream", .setUp = setUp, .work = work})
