// Four stages with pools and one set of recycled buffers, which are changed in
// place. The last stage adds into a global that all can see.

#include "../channel.h"
#include "../kernel.h"
#include "../team.h"

enum { Values = 256, Stages = 4 };
typedef struct {
  int count;
  double values[Values];
} Buffer;
static Channel links[Stages]; // The last is the free list.
static struct {
  double gain, total;
  long buffers[Stages];
} shared;

static int stageOf(int t) { return t == 0 ? 0 : 1 + (t - 1) % (Stages - 1); }

static void setUp(void) {
  shared.gain = 1.5;
  FOR (t, T)
    ++links[stageOf(t)].senders, links[stageOf(t)].capacity = 32;
  FOR (b, T + 4)
    post(&links[Stages - 1], malloc(sizeof(Buffer)));
}

static void acquire(Buffer *b, int number) {
  b->count = Values - number % 7 * 16;
  FOR (i, b->count)
    b->values[i] = noise(number * Values + i);
}

static void calibrate(Buffer *b) {
  FOR (i, b->count)
    b->values[i] = shared.gain * b->values[i] - 0.75;
}

static void smooth(Buffer *b) {
  SPAN (i, 1, b->count)
    b->values[i] = 0.3 * b->values[i] + 0.7 * b->values[i - 1];
}

static void accumulate(const Buffer *b) {
  HOLDING (&lock)
    FOR (i, b->count)
      shared.total += b->values[i] * b->values[i];
}

static void work(int t) {
  const int stage = stageOf(t);
  Buffer *b;
  if (stage == 0) {
    FOR (number, 2 * N) {
      acquire(b = receive(&links[Stages - 1]), number);
      post(&links[0], b);
    }
  } else {
    RECEIVE (b, &links[stage - 1]) {
      stage == 1 ? calibrate(b) : stage == 2 ? smooth(b) : accumulate(b);
      HOLDING (&lock)
        ++shared.buffers[stage];
      post(&links[stage], b);
    }
  }
  leave(&links[stage]);
}

static void report(void) {
  require(shared.buffers[Stages - 1] == 2 * N);
  keep(shared.total);
}

KERNELS(
    {.name = "running-total", .setUp = setUp, .work = work, .finish = report})
