// stages DIGITS: a pipeline with a thread for each digit, which is its stage.

#include <pthread.h>
#include <semaphore.h>
#include <string.h>

enum { Items = 60, Words = 64, Stages = 10 };

static long items[Stages][Items][Words];
static sem_t ready[Stages][Items];
static const char *plan;

static void *run(void *argument) {
  const char *place = argument;
  int stage = *place - '0', rank = 0, peers = 0;
  for (const char *other = plan; *other; ++other) {
    rank += *other == *place && other < place;
    peers += *other == *place;
  }
  for (int item = rank; item < Items; item += peers) {
    if (stage > 0)
      sem_wait(&ready[stage - 1][item]);
    for (int word = 0; word < Words; ++word)
      items[stage][item][word] = stage ? items[stage - 1][item][word] + 1 : item;
    sem_post(&ready[stage][item]);
  }
  return NULL;
}

int main(int argc, char **argv) {
  plan = argv[1];
  for (int stage = 0; stage < Stages; ++stage)
    for (int item = 0; item < Items; ++item)
      sem_init(&ready[stage][item], 0, 0);
  pthread_t threads[32];
  for (size_t t = 0; t < strlen(plan); ++t)
    pthread_create(&threads[t], NULL, run, (void *)(plan + t));
  for (size_t t = 0; t < strlen(plan); ++t)
    pthread_join(threads[t], NULL);
}
