// A pipeline of four stages, of which only the last adds into a global. Every
// stage runs the same code, so the optimizer would like to load that in all.

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

enum { Stages = 4, Items = 400, Words = 512, Slots = 4 };

static long slots[Stages][Slots][Words], total;
static sem_t filled[Stages], emptied[Stages];

static void *run(void *argument) {
  const long stage = (long)argument;
  for (int item = 0; item < Items; ++item) {
    const int slot = item % Slots;
    if (stage > 0)
      sem_wait(&filled[stage - 1]);
    if (stage < Stages - 1)
      sem_wait(&emptied[stage]);
    for (int word = 0; word < Words; ++word) {
      const long value = stage ? 3 * slots[stage - 1][slot][word] + 1 : item;
      if (stage == Stages - 1)
        total += value;
      else
        slots[stage][slot][word] = value;
    }
    if (stage > 0)
      sem_post(&emptied[stage - 1]);
    sem_post(&filled[stage]);
  }
  return NULL;
}

int main(void) {
  pthread_t threads[Stages];
  for (int stage = 0; stage < Stages; ++stage) {
    sem_init(&filled[stage], 0, 0);
    sem_init(&emptied[stage], 0, Slots);
  }
  for (long stage = 0; stage < Stages; ++stage)
    pthread_create(&threads[stage], NULL, run, (void *)stage);
  for (int stage = 0; stage < Stages; ++stage)
    pthread_join(threads[stage], NULL);
  printf("%ld\n", total);
}
