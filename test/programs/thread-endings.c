// pthread_exit, pthread_cancel with a cleanup handler, and detached threads still blocked at exit.
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static atomic_long total;
static sem_t parked;

void leaf(void) { total++; }
void cleanup(void *arg) { (void)arg; leaf(); }
void leave(void) { leaf(); pthread_exit(NULL); }

void park(void) {
  leaf();
  sem_post(&parked);
  for (;;) pause();
}

void *exiter(void *arg) { leave(); return arg; }
void *lingerer(void *arg) { park(); return arg; }

void *victim(void *arg) {
  pthread_cleanup_push(cleanup, NULL);
  park();
  pthread_cleanup_pop(0);
  return arg;
}

int main(void) {
  pthread_t thread;
  void *result;
  int cancelled = 0;
  sem_init(&parked, 0, 0);
  for (int i = 0; i < 2; i++) {
    pthread_create(&thread, NULL, exiter, NULL);
    pthread_join(thread, NULL);
  }
  for (int i = 0; i < 3; i++) {
    pthread_create(&thread, NULL, victim, NULL);
    while (sem_wait(&parked)) {}
    pthread_cancel(thread);
    pthread_join(thread, &result);
    cancelled += result == PTHREAD_CANCELED;
  }
  for (int i = 0; i < 4; i++) {
    pthread_create(&thread, NULL, lingerer, NULL);
    pthread_detach(thread);
    while (sem_wait(&parked)) {}
  }
  printf("total %ld cancelled %d\n", (long)total, cancelled);
  return 0;
}

// RUN: %exact
// BUILD: $CC $FLAGS -pthread main.c -o prog
// CALLS: exiter 2
// CALLS: exiter;leave 2
// CALLS: exiter;leave;leaf 2
// CALLS: lingerer 4
// CALLS: lingerer;park 4
// CALLS: lingerer;park;leaf 4
// CALLS: main 1
// CALLS: victim 3
// CALLS: victim;cleanup 3
// CALLS: victim;cleanup;leaf 3
// CALLS: victim;park 3
// CALLS: victim;park;leaf 3
