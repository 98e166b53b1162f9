// Threads that share one processor keep preempting each other inside calls that never block.
// RUN: %scratch && bough-cc -O2 %s -o prog && bough record --with locks -- ./prog
// RUN: bough locks --json | %expect \
// RUN:     '[c["path"][-1] for r in it["locks"] if r["kind"] == "I/O" for c in r["contexts"] if "main" not in c["path"]] == ["blocks"]'
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

char buffers[2][1 << 20];
int zeros;
pthread_barrier_t start;

long preemptions(void) {
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nivcsw;
}
void blocks(void) { poll(NULL, 0, 110); }

_Atomic int satisfied;
void *reads(void *buffer) {
  pthread_barrier_wait(&start);
  for (long enough = preemptions() + 20; satisfied < 2;) {
    (void)!read(zeros, buffer, sizeof *buffers);
    if (enough && preemptions() >= enough)
      enough = 0, ++satisfied;
  }
  pthread_barrier_wait(&start);
  if (buffer == buffers)
    blocks();
  return NULL;
}

int main(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  zeros = open("/dev/zero", O_RDONLY);
  // A page fault may block.
  (void)!read(zeros, buffers, sizeof buffers);
  pthread_t threads[2];
  pthread_barrier_init(&start, NULL, 2);
  for (int i = 0; i < 2; i++)
    pthread_create(&threads[i], NULL, reads, buffers[i]);
  for (int i = 0; i < 2; i++)
    pthread_join(threads[i], NULL);
}
