// Threads are cancelled while they wait and while they compute. Destructors run,
// and sampling goes on, though it shares its signal with cancellation.
#include <cstdio>
#include <ctime>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static sem_t ready;
static volatile long total;
extern "C" {
void released() { total++; }
struct Guard { ~Guard() { released(); } };
void *waits(void *) { Guard guard; sem_post(&ready); for (;;) pause(); }
void *computes(void *) {
  int old;
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, &old);
  sem_post(&ready);
  for (volatile long n = 0;;) n = n + 1;
}
void afterwards() { for (clock_t end = clock() + 50000; clock() < end;) for (volatile int i = 0; i < 10000000;) i = i + 1; }
}

int main() {
  sem_init(&ready, 0, 0);
  for (int i = 0; i < 8; i++) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, nullptr, i % 2 ? waits : computes, nullptr);
    sem_wait(&ready);
    usleep(5000);
    pthread_cancel(thread);
    pthread_join(thread, &result);
    std::printf("%d", result == PTHREAD_CANCELED);
  }
  afterwards();
}

// RUN: %exact -O0 -O2 "-O2 -static"
// CALLS: computes 4
// CALLS: waits 4
// CALLS: waits;released 4
// TIMED: afterwards
