// Eight threads racing through the same contexts, then 2,000 short-lived threads.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_long total;
static _Thread_local volatile long mine;
static pthread_barrier_t start;

void leaf(void) { mine++; }
void batch(void) { for (int i = 0; i < 100; i++) leaf(); }

void *racer(void *arg) {
  pthread_barrier_wait(&start);
  for (int i = 0; i < 200; i++) batch();
  total += mine;
  return arg;
}

void *brief(void *arg) {
  leaf();
  total += mine;
  return arg;
}

void run_eight(void *(*routine)(void *)) {
  pthread_t threads[8];
  for (int i = 0; i < 8; i++) pthread_create(&threads[i], NULL, routine, NULL);
  for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);
}

int main(void) {
  pthread_barrier_init(&start, NULL, 8);
  run_eight(racer);
  for (int i = 0; i < 250; i++) run_eight(brief);
  printf("total %ld\n", (long)total);
  return 0;
}

// RUN: %exact
// BUILD: $CC $FLAGS -pthread main.c -o prog
// CALLS: brief 2000
// CALLS: brief;leaf 2000
// CALLS: main 1
// CALLS: main;run_eight 251
// CALLS: racer 8
// CALLS: racer;batch 1600
// CALLS: racer;batch;leaf 160000
