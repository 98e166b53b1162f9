// Two threads take two locks in opposite orders. The main thread gives up on
// them after two seconds.

#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t accounts = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t ledger = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t firstLocksTaken;

static void *deposit(void *unused) {
  pthread_mutex_lock(&accounts);
  pthread_barrier_wait(&firstLocksTaken);
  pthread_mutex_lock(&ledger);
  return unused;
}

static void *audit(void *unused) {
  pthread_mutex_lock(&ledger);
  pthread_barrier_wait(&firstLocksTaken);
  pthread_mutex_lock(&accounts);
  return unused;
}

int main(void) {
  pthread_t first, second;
  pthread_barrier_init(&firstLocksTaken, NULL, 3);
  pthread_create(&first, NULL, deposit, NULL);
  pthread_create(&second, NULL, audit, NULL);
  pthread_barrier_wait(&firstLocksTaken);
  sleep(2);
  return 0;
}
