// Batches of short reads go out to be aligned to a reference that the master
// loaded, and small records come back, to be put in order again.

#include "../channel.h"
#include "../kernel.h"
#include "../random.h"
#include "../team.h"

enum { Reference = 1024, Read = 24, PerBatch = 12 };
typedef struct {
  int number;
  char reads[PerBatch][Read];
  struct {
    short place, errors;
  } hits[PerBatch];
} Batch;
static char reference[Reference + Read];
static short seeds[256], chain[Reference];
static Channel requests, replies;

static int seedAt(const char *s) {
  return s[0] << 6 | s[1] << 4 | s[2] << 2 | s[3];
}

static void setUp(void) {
  FOR (i, Reference + Read)
    reference[i] = 4 * noise(i);
  FOR (i, Reference)
    chain[i] = seeds[seedAt(reference + i)], seeds[seedAt(reference + i)] = i;
  openChannel(&requests, 4, 1), openChannel(&replies, 64, T - 1);
}

static void align(Batch *batch, int r) {
  batch->hits[r].errors = Read;
  for (int place = seeds[seedAt(batch->reads[r])]; place;
       place = chain[place]) {
    int errors = 0;
    FOR (i, Read)
      errors += batch->reads[r][i] != reference[place + i];
    if (errors < batch->hits[r].errors)
      batch->hits[r].errors = errors, batch->hits[r].place = place;
  }
}

static void lead(void) {
  Batch *arrived[160] = {0}, *batch;
  unsigned seed = 1;
  for (int sent = 0, printed = 0; printed < 2 * N;) {
    if (sent < 2 * N && sent - printed < 2 * T) {
      NEW(batch, 1);
      batch->number = sent++;
      FOR (r, PerBatch) {
        memcpy(batch->reads[r], reference + below(&seed, Reference), Read);
        batch->reads[r][below(&seed, Read)] ^= 1;
      }
      post(&requests, batch);
      continue;
    }
    batch = receive(&replies);
    for (arrived[batch->number] = batch; arrived[printed];
         free(arrived[printed++]))
      FOR (r, PerBatch)
        keep(arrived[printed]->hits[r].place +
             arrived[printed]->hits[r].errors);
  }
  leave(&requests);
}

static void work(int t) {
  if (t == 0)
    return lead();
  Batch *batch;
  RECEIVE (batch, &requests) {
    FOR (r, PerBatch)
      align(batch, r);
    post(&replies, batch);
  }
}

KERNELS({.name = "read-mapper", .setUp = setUp, .work = work})
