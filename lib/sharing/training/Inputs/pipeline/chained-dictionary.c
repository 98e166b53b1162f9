// A compressor whose workers take a dictionary from the block before. Input
// comes by fread and output goes by fwrite, so little of either is seen.

#include "../bytes.h"
#include "../channel.h"
#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Length = 2048, Dictionary = 512 };
typedef struct {
  Byte in[Length], dictionary[Dictionary], out[Length];
  int history, packed;
  unsigned check;
  Progress done;
} Job;
static Channel toPack, toWrite;
static Byte source[64 * Length], target[65 * Length];

static void setUp(void) {
  fillText(source, N * Length, 1);
  openChannel(&toPack, T, 1), openChannel(&toWrite, 2 * T, 1);
}

static void reader(void) {
  FILE *file = fmemopen(source, N * Length, "r");
  Job *job, *next;
  for (NEW(job, 1); fread(job->in, Length, 1, file); job = next) {
    NEW(next, 1);
    memcpy(next->dictionary, job->in + Length - Dictionary,
           next->history = Dictionary);
    post(&toPack, job), post(&toWrite, job);
  }
  leave(&toPack), leave(&toWrite);
  free(job), fclose(file);
}

static void packer(void) {
  Byte window[Dictionary + Length];
  Job *job;
  RECEIVE (job, &toPack) {
    memcpy(window, job->dictionary, job->history),
        memcpy(window + Dictionary, job->in, Length);
    job->packed =
        packMatches(job->out, window + Dictionary, Length, job->history);
    job->check = hashBytes(0, job->in, Length);
    advance(&job->done);
  }
}

static void writer(void) {
  FILE *file = fmemopen(target, sizeof target, "w");
  unsigned check = 0;
  Job *job;
  RECEIVE (job, &toWrite) {
    await(&job->done, 1);
    require(fwrite(job->out, job->packed, 1, file));
    check = 31 * check + job->check;
    free(job);
  }
  keep(check), fclose(file);
}

static void work(int t) {
  t == 0 ? reader() : t == T - 1 ? writer() : packer();
}

KERNELS({.name = "chained-dictionary", .setUp = setUp, .work = work})
