// Each function that starts with `in_` waits, and no wait outlives its call.
// RUN: %scratch && for flags in -O0 "-O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64"; do \
// RUN:   bough-cc $flags %s -o prog && bough record --with locks -- ./prog && bough locks --json -n 0 | %expect \
// RUN:     'not it["waiting"] and not it["deadlocks"]' \
// RUN:     '{f for r in it["locks"] for c in r["contexts"] for f in c["path"] if f.startswith("in_")} == set(re.findall(r"\bin_[a-z_]+", open("%s").read()))' \
// RUN:     '{("mutex", "gate"), ("condition", "never"), ("condition", "nobody")} <= {(r["kind"], r["object"]) for r in it["locks"]}' \
// RUN:     '[sorted(s["held"] for s in c["steps"]) for c in it["cycles"]] == [["mutex", "other"]]' \
// RUN:   || exit; done
#define _GNU_SOURCE
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

mtx_t gate;
cnd_t nobody;
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER, other = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t never = PTHREAD_COND_INITIALIZER;
sigjmp_buf out;
int ends[2];
volatile int one = 1; // Keeps the compiler from dropping the fortified checks.

struct timespec soon(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  time.tv_sec += (time.tv_nsec += 50000000) / 1000000000;
  time.tv_nsec %= 1000000000;
  return time;
}

int in_timed_lock(void *unused) {
  struct timespec time = soon();
  return mtx_timedlock(&gate, &time) != thrd_timedout;
}
void in_join(thrd_t thread) {
  int failed;
  if (thrd_join(thread, &failed) != thrd_success || failed)
    abort();
}
void in_condition(void) {
  struct timespec time = soon();
  cnd_timedwait(&nobody, &gate, &time);
}
void in_sleep(void) { thrd_sleep(&(struct timespec){0, 1000000}, NULL); }

// The thread holds the mutex again when its cleanup runs.
void clean_up(void *unused) {
  pthread_mutex_lock(&other), pthread_mutex_unlock(&other);
  pthread_mutex_unlock(&mutex);
}
void *in_cancelled(void *unused) {
  pthread_mutex_lock(&mutex);
  pthread_cleanup_push(clean_up, NULL);
  for (;;)
    pthread_cond_wait(&never, &mutex);
  pthread_cleanup_pop(0);
}
void in_timed_join(pthread_t thread) {
  struct timespec time = soon();
  pthread_timedjoin_np(thread, NULL, &time);
}

void jump(int signal) { siglongjmp(out, 1); }
void in_abandoned(void) {
  sigset_t mask;
  sigemptyset(&mask), sigaddset(&mask, SIGUSR1), sigprocmask(SIG_BLOCK, &mask, NULL);
  signal(SIGUSR1, jump), raise(SIGUSR1), sigemptyset(&mask);
  if (!sigsetjmp(out, 1))
    sigsuspend(&mask);
}

// The socket has a timeout, and never any data.
void in_poll(void) { poll((struct pollfd[1]){{ends[0], POLLIN}}, one, 110); }
long in_recv(void) { return recv(ends[0], (char[8]){0}, one, 0); }
long in_read(void) { return read(ends[0], (char[8]){0}, one); }
long in_fread(FILE *stream) { return fread((char[8]){0}, 1, one, stream); }
long in_fgets(FILE *stream) { return !fgets((char[8]){0}, one + 1, stream); }
long in_getc(FILE *stream) { return getc_unlocked(stream); }

int main(void) {
  thrd_t c11;
  mtx_init(&gate, mtx_timed), cnd_init(&nobody), mtx_lock(&gate);
  thrd_create(&c11, in_timed_lock, NULL), in_join(c11);
  in_condition(), in_sleep(), mtx_unlock(&gate);

  pthread_t posix;
  pthread_create(&posix, NULL, in_cancelled, NULL), in_timed_join(posix);
  pthread_cancel(posix), pthread_join(posix, NULL);
  pthread_mutex_lock(&other), pthread_mutex_lock(&mutex);

  in_abandoned();
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 110000}, sizeof(struct timeval));
  FILE *stream = fdopen(ends[0], "r");
  in_poll(), in_recv(), in_read(), in_fread(stream), in_fgets(stream), in_getc(stream);
}
