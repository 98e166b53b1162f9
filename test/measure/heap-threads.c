// Blocks of every size pass between threads, and a forked child holds only its own.
// RUN: %scratch && bough-cc -O2 -fno-builtin %s -o prog && bough record --with memory -- ./prog
// RUN: bough leaks --json | %expect \
// RUN:     '{r["path"][0]: (r["blocks"], r["bytes"]) for r in it["leaks"]} == {"produce": (4 * 1000, 4 * sum(range(1, 2000, 2))), "main": (1, 77)}'
// RUN: %folded -m peak | grep '^produce' | awk '{ sum += $NF } END { exit sum != 4 * 1999 * 1000 }'
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void *blocks[4][2000];

void *produce(void *row) {
  for (int i = 0; i < 2000; i++)
    ((void **)row)[i] = malloc(i);
  return NULL;
}
void *consume(void *row) {
  for (int i = 0; i < 2000; i += 2)
    free(((void **)row)[i]);
  return NULL;
}
void together(void *(*work)(void *)) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++)
    pthread_create(&threads[i], NULL, work, blocks[i]);
  for (int i = 0; i < 4; i++)
    pthread_join(threads[i], NULL);
}

int main(void) {
  together(produce), together(consume);
  if (fork() == 0) {
    free(blocks[0][1]), free(blocks[0][1999]);
    exit(!malloc(77));
  }
  wait(NULL);
}
