// What the training programs share. They are labelled by construction: LABEL.c
// holds several tidy kernels of one pattern, and LABEL/NAME.c one untidy
// program. The label `none` is for programs of no pattern, and `mixed` for
// those with phases of several.
//
//   PROGRAM                               lists its kernels
//   PROGRAM KERNEL THREADS SIZE STYLE     runs one
//
// THREADS is 4, 6, 8 or 16, and SIZE is 32 or 64. STYLE is a sum of:
//
//   1  The main thread is thread 0 of the team, and does not just wait for it.
//   2  The main thread prepares all data, and not each thread its own part.
//   4  Barriers are the program's own, so their counters are seen as traffic,
//      and thread 0 publishes the parameters after the team has started.
//
// A loop takes the label of its program, unless it is in a function, or is
// called from one, whose name ends in `As` and a label in CamelCase:
// `AsStructuredGrid`, `AsLinearAlgebra`, `AsSpectral`, `AsNBody`,
// `AsMasterWorker`, `AsPipeline`, `AsReduction`, `AsIndependent` or `AsNone`.
// The innermost such function decides. These names mark the phases of a mixed
// program, and any part that reads other threads' data in a way that is plainly
// of another class: a global sum, the building of a tree, serial output. Halo
// copies belong to their grid, and transposes to their FFT.

#pragma once

#include <complex.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *name;
  /// Sets up the part of thread `t`; may be null.
  void (*prepare)(int t);
  void (*work)(int t);
  /// Run on the main thread, before all else and after the team has ended; may
  /// be null.
  void (*setUp)(void), (*finish)(void);
} Kernel;

enum { Room = 1 << 20, MostThreads = 64 };

static int T, N; ///< The threads and the size, a power of two.
static int style;
static double A[Room], B[Room], C[Room];
static pthread_barrier_t barrier;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local volatile double sink;

#define FOR(i, n) for (int i = 0, i##End = (n); i < i##End; ++i)
/// Thread `t`'s block, or every T-th, of `n` items.
#define BLOCK(i, n)                                                            \
  for (int i = t * (n) / T, i##End = (t + 1) * (n) / T; i < i##End; ++i)
#define CYCLIC(i, n) for (int i = t, i##End = (n); i < i##End; i += T)
#define LOCKED                                                                 \
  for (int once = !pthread_mutex_lock(&lock); once;                            \
       once = pthread_mutex_unlock(&lock))
#define KERNELS(...)                                                           \
  int main(int argc, char **argv) {                                            \
    static const Kernel kernels[] = {__VA_ARGS__, {0}};                        \
    return start(kernels, argc, argv);                                         \
  }

static struct {
  pthread_mutex_t mutex;
  pthread_cond_t opened;
  int parties, arrived, cycle;
} ownBarrier = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

static inline void meet(void) {
  if (!(style & 4)) {
    pthread_barrier_wait(&barrier);
    return;
  }
  pthread_mutex_lock(&ownBarrier.mutex);
  const int cycle = ownBarrier.cycle;
  if (++ownBarrier.arrived == ownBarrier.parties) {
    ownBarrier.arrived = 0;
    ++ownBarrier.cycle;
    pthread_cond_broadcast(&ownBarrier.opened);
  }
  while (ownBarrier.cycle == cycle)
    pthread_cond_wait(&ownBarrier.opened, &ownBarrier.mutex);
  pthread_mutex_unlock(&ownBarrier.mutex);
}

/// From 0 to 1.
static inline double noise(unsigned seed) {
  seed = (seed + 1) * 2654435761u;
  seed = (seed ^ seed >> 15) * 2246822519u;
  return (seed ^ seed >> 13) / 4294967296.0;
}

/// A bounded queue of messages of any one size.
typedef struct {
  pthread_mutex_t mutex;
  pthread_cond_t changed;
  int head, count;
  double slots[8][256];
} Queue;

static Queue queues[MostThreads + 1];

static inline void put(Queue *queue, const double *message, int length) {
  pthread_mutex_lock(&queue->mutex);
  while (queue->count == 8)
    pthread_cond_wait(&queue->changed, &queue->mutex);
  memcpy(queue->slots[(queue->head + queue->count++) % 8], message, 8 * length);
  pthread_cond_broadcast(&queue->changed);
  pthread_mutex_unlock(&queue->mutex);
}

// Out of line, so that a message is copied even if nobody looks at it.
__attribute__((noinline, unused)) static void get(Queue *queue, double *message,
                                                  int length) {
  pthread_mutex_lock(&queue->mutex);
  while (queue->count == 0)
    pthread_cond_wait(&queue->changed, &queue->mutex);
  memcpy(message, queue->slots[queue->head], 8 * length);
  sink = message[0];
  queue->head = (queue->head + 1) % 8;
  --queue->count;
  pthread_cond_broadcast(&queue->changed);
  pthread_mutex_unlock(&queue->mutex);
}

static const Kernel *chosen;

static void *member(void *argument) {
  const int t = (int)(long)argument;
  if (style & 4) {
    // The values stay the same, but thread 0 becomes their writer.
    if (t == 0)
      *(volatile int *)&T = T, *(volatile int *)&N = N;
    meet();
  }
  if (chosen->prepare && !(style & 2))
    chosen->prepare(t);
  meet();
  chosen->work(t);
  return NULL;
}

static int start(const Kernel *kernels, int argc, char **argv) {
  for (const Kernel *kernel = kernels; kernel->name; ++kernel) {
    if (argc == 1)
      puts(kernel->name);
    else if (argc == 5 && !strcmp(kernel->name, argv[1]))
      chosen = kernel;
  }
  if (!chosen)
    return argc != 1;
  T = atoi(argv[2]), N = atoi(argv[3]), style = atoi(argv[4]);
  pthread_barrier_init(&barrier, NULL, T);
  ownBarrier.parties = T;
  if (chosen->setUp)
    chosen->setUp();
  if (chosen->prepare && style & 2)
    FOR (t, T)
      chosen->prepare(t);
  pthread_t threads[MostThreads];
  for (long t = style & 1; t < T; ++t)
    pthread_create(&threads[t], NULL, member, (void *)t);
  if (style & 1)
    member(0);
  for (int t = style & 1; t < T; ++t)
    pthread_join(threads[t], NULL);
  if (chosen->finish)
    chosen->finish();
  return 0;
}
