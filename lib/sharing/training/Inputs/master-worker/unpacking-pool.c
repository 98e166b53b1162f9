// A decompressor: small jobs go out and large results come back. Input arrives
// by fread, which hides its writer, and buffers are recycled.

#include "../bytes.h"
#include "../channel.h"
#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Packed = 256, Slots = 20 };
typedef struct {
  Byte in[Packed], out[Packed * 8];
  int length;
  Progress done;
} Job;
static Job *jobs;
static Channel waiting;
static FILE *archive;
static struct {
  long bytes;
  int jobs;
} totals;

static void setUp(void) {
  static Byte contents[128 * Packed];
  FOR (i, 2 * N * Packed)
    contents[i] = 256 * noise(i);
  archive = fmemopen(contents, 2 * N * Packed, "r");
  NEW(jobs, Slots);
  openChannel(&waiting, Slots, 1);
}

static void unpack(Job *job) {
  int used = 0;
  for (int i = 0; i < Packed; i += 2) {
    const int count = job->in[i] & 15, back = job->in[i + 1] + 1;
    job->out[used++] = job->in[i];
    FOR (k, back <= used ? count : 0)
      job->out[used] = job->out[used - back], ++used;
  }
  job->length = used;
}

static void work(int t) {
  Job *job;
  if (t > 0) {
    RECEIVE (job, &waiting) {
      unpack(job);
      HOLDING (&lock)
        totals.bytes += job->length, ++totals.jobs;
      advance(&job->done);
    }
    return;
  }
  for (int sent = 0, written = 0;; ++written) {
    while (sent - written < T + 3 &&
           fread(jobs[sent % Slots].in, Packed, 1, archive))
      post(&waiting, &jobs[sent++ % Slots]);
    if (written == sent)
      break;
    job = &jobs[written % Slots];
    await(&job->done, written / Slots + 1);
    keep(hashBytes(0, job->out, job->length));
  }
  leave(&waiting);
}

static void report(void) {
  require(totals.jobs == 2 * N);
  fclose(archive);
}

KERNELS(
    {.name = "unpacking-pool", .setUp = setUp, .work = work, .finish = report})
