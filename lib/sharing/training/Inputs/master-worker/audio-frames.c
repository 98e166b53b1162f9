// An audio encoder that fits a predictor to each frame in floating point. Jobs
// are closures for a general pool, and the master runs some itself.

#include "../channel.h"
#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Samples = 384, Batch = 16 };
typedef struct Job {
  void (*run)(struct Job *);
  short samples[Samples];
  signed char residue[Samples];
  float weights[2];
} Job;
static Channel pool;
static Progress finished;
static float window[Samples];

static void setUp(void) {
  openChannel(&pool, Batch, 1);
  FOR (i, Samples)
    window[i] = sinf(M_PI * i / Samples);
}

static void encode(Job *job) {
  float r[3] = {1};
  FOR (lag, 3)
    SPAN (i, lag, Samples)
      r[lag] +=
          window[i] * job->samples[i] * window[i - lag] * job->samples[i - lag];
  const float determinant = r[0] * r[0] - r[1] * r[1];
  job->weights[0] = r[1] * (r[0] - r[2]) / determinant,
  job->weights[1] = (r[0] * r[2] - r[1] * r[1]) / determinant;
  SPAN (i, 2, Samples)
    job->residue[i] =
        (int)(job->samples[i] - job->weights[0] * job->samples[i - 1] -
              job->weights[1] * job->samples[i - 2]);
}

static void lead(void) {
  FOR (batch, N / 8) {
    Job *jobs[Batch];
    FOR (k, Batch) {
      NEW(jobs[k], 1);
      jobs[k]->run = encode;
      FOR (i, Samples)
        jobs[k]->samples[i] =
            abs((i * (k + 3)) % 400 - 200) + 30 * noise(batch + i);
      if (k < Batch - 2)
        post(&pool, jobs[k]);
      else
        encode(jobs[k]);
    }
    await(&finished, (batch + 1) * (Batch - 2));
    FOR (k, Batch) {
      int bits = 0;
      FOR (i, Samples)
        bits += 4 + abs(jobs[k]->residue[i]) / 8;
      keep(bits + jobs[k]->weights[0] + jobs[k]->weights[1]);
      free(jobs[k]);
    }
  }
  leave(&pool);
}

static void work(int t) {
  if (t == 0)
    return lead();
  Job *job;
  RECEIVE (job, &pool)
    job->run(job), advance(&finished);
}

KERNELS({.name = "audio-frames", .setUp = setUp, .work = work})
