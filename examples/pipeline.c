// Three threads in a row: one makes blocks of numbers, one scrambles each block
// to a quarter of its size, and one adds up the results.

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

enum { Blocks = 256, Words = 1024 };

static unsigned raw[Blocks][Words], packed[Blocks][Words / 4];
static sem_t rawReady, packedReady;

static void *produce(void *unused) {
  for (int block = 0; block < Blocks; ++block) {
    for (int word = 0; word < Words; ++word)
      raw[block][word] = (unsigned)(block + word);
    sem_post(&rawReady);
  }
  return unused;
}

static unsigned scramble(unsigned value) {
  for (int round = 0; round < 200; ++round)
    value = (value ^ value >> 7) * 2654435761U;
  return value;
}

static void *pack(void *unused) {
  for (int block = 0; block < Blocks; ++block) {
    sem_wait(&rawReady);
    for (int word = 0; word < Words; ++word)
      packed[block][word / 4] ^= scramble(raw[block][word]);
    sem_post(&packedReady);
  }
  return unused;
}

static void *consume(void *unused) {
  unsigned sum = 0;
  for (int block = 0; block < Blocks; ++block) {
    sem_wait(&packedReady);
    for (int word = 0; word < Words / 4; ++word)
      sum += packed[block][word];
  }
  printf("checksum %u\n", sum);
  return unused;
}

int main(void) {
  sem_init(&rawReady, 0, 0);
  sem_init(&packedReady, 0, 0);
  void *(*const stages[])(void *) = {produce, pack, consume};
  pthread_t threads[3];
  for (int stage = 0; stage < 3; ++stage)
    pthread_create(&threads[stage], NULL, stages[stage], NULL);
  for (int stage = 0; stage < 3; ++stage)
    pthread_join(threads[stage], NULL);
  return 0;
}
