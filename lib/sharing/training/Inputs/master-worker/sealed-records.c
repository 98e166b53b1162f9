// Records of uneven length are enciphered in place in recycled buffers. Workers
// share a counter for nonces and a cache of keys.

#include "../channel.h"
#include "../kernel.h"
#include "../random.h"
#include "../team.h"

enum { Longest = 400, Keys = 8 };
typedef struct {
  int words, client;
  unsigned nonce, tag, data[Longest];
} Record;
static struct {
  int ready;
  unsigned schedule[8];
} keys[Keys];
static atomic_uint nonces;
static Channel plain, sealed;

static void setUp(void) {
  openChannel(&plain, 32, 1), openChannel(&sealed, 32, T - 1);
}

static const unsigned *keyFor(int client) {
  HOLDING (&lock)
    if (!keys[client].ready) {
      unsigned seed = client;
      FOR (k, 8)
        keys[client].schedule[k] = draw(&seed);
      keys[client].ready = 1;
    }
  return keys[client].schedule;
}

static void seal(Record *record) {
  const unsigned *key = keyFor(record->client);
  record->nonce = nonces++, record->tag = 0;
  FOR (i, record->words) {
    unsigned a = record->nonce, b = i;
    FOR (round, 8)
      a = ((a >> 8 | a << 24) + b) ^ key[round], b = (b << 3 | b >> 29) ^ a;
    record->tag = 31 * record->tag + (record->data[i] ^= a);
  }
}

static void transmit(const Record *record) {
  unsigned sum = record->tag + record->nonce;
  FOR (i, record->words)
    sum += record->data[i];
  keep(sum);
}

static void work(int t) {
  Record *record;
  if (t > 0) {
    RECEIVE (record, &plain)
      seal(record), post(&sealed, record);
    return leave(&sealed);
  }
  unsigned seed = 7;
  FOR (number, 3 * N) {
    if (number < T + 4)
      NEW(record, 1);
    else
      transmit(record = receive(&sealed));
    record->words = 8 + below(&seed, 1 + below(&seed, Longest - 8)),
    record->client = below(&seed, Keys);
    FOR (i, record->words)
      record->data[i] = draw(&seed);
    post(&plain, record);
  }
  leave(&plain);
  RECEIVE (record, &sealed)
    transmit(record), free(record);
}

KERNELS({.name = "sealed-records", .setUp = setUp, .work = work})
