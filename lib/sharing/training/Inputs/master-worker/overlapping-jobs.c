// A block compressor whose jobs are windows on one ring, each with the end of
// the one before as history. Workers pass on a checksum in turn.

#include "../bytes.h"
#include "../channel.h"
#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Length = 2048, Overlap = 256, Slots = 24 };
typedef struct {
  int number, history, packed;
  const Byte *text;
  Byte *out;
  Progress done;
} Job;
static Job jobs[Slots];
static Byte ring[Overlap + Slots * Length];
static Channel waiting;
static struct {
  Progress turn;
  unsigned checksum;
  long consumed;
} serial;

static void setUp(void) { openChannel(&waiting, Slots, 1); }

static void flush(int number) {
  static Byte file[Length];
  Job *job = &jobs[number % Slots];
  await(&job->done, number / Slots + 1);
  memcpy(file, job->out, job->packed);
  keep(hashBytes(0, file, job->packed));
  free(job->out);
}

static void lead(void) {
  const int ahead = T + 2;
  FOR (number, N + ahead) {
    if (number >= ahead)
      flush(number - ahead);
    if (number >= N)
      continue;
    Job *job = &jobs[number % Slots];
    Byte *text = ring + Overlap + number % Slots * Length;
    if (number && job == jobs)
      memcpy(ring, ring + Slots * Length, Overlap);
    fillText(text, Length, number);
    job->number = number, job->text = text, job->history = number ? Overlap : 0;
    post(&waiting, job);
  }
  leave(&waiting);
  keep(serial.checksum + serial.consumed);
}

static void work(int t) {
  if (t == 0)
    return lead();
  Job *job;
  RECEIVE (job, &waiting) {
    await(&serial.turn, job->number);
    serial.checksum = hashBytes(serial.checksum, job->text, Length),
    serial.consumed += Length;
    advance(&serial.turn);
    job->out = malloc(Length);
    job->packed = packMatches(job->out, job->text, Length, job->history);
    advance(&job->done);
  }
}

KERNELS({.name = "overlapping-jobs", .setUp = setUp, .work = work})
