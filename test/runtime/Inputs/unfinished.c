// unfinished idle|search|bounded [kill]: ends while a thread is at the named work.
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static pthread_barrier_t started;
static volatile unsigned long result, few = 100000, many = 1ul << 60;
static unsigned long step(unsigned long x) { return (x ^ x >> 7) * 6364136223846793005 + 1; }

static void walk(unsigned long steps) {
  unsigned long x = 1;
  for (unsigned long i = 0; i < steps; i++) x = step(x);
  result = x;
}

void *idle(void *unused) {
  walk(few);
  pthread_barrier_wait(&started);
  pause();
  walk(few);
  return NULL;
}

void *search(void *unused) {
  pthread_barrier_wait(&started);
  unsigned long x = 1;
  while (x != 7) x = step(x);
  return NULL;
}

void *bounded(void *unused) {
  pthread_barrier_wait(&started);
  walk(many);
  return NULL;
}

int main(int argc, char **argv) {
  void *(*work)(void *) = !strcmp(argv[1], "idle") ? idle : !strcmp(argv[1], "search") ? search : bounded;
  pthread_t thread;
  clockid_t clock;
  pthread_barrier_init(&started, NULL, 2);
  pthread_create(&thread, NULL, work, NULL);
  pthread_getcpuclockid(thread, &clock);
  pthread_barrier_wait(&started);
  for (struct timespec used = {0}; work != idle && !used.tv_sec && used.tv_nsec < 50000000; usleep(1000))
    clock_gettime(clock, &used);
  if (argc > 2) raise(SIGKILL);
}
