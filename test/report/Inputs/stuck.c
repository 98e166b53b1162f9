// The program ends while its second thread still waits for a mutex.

#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t started;

static void *wait_at_gate(void *unused) {
  pthread_barrier_wait(&started);
  pthread_mutex_lock(&gate);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_mutex_lock(&gate);
  pthread_barrier_init(&started, NULL, 2);
  pthread_create(&thread, NULL, wait_at_gate, NULL);
  pthread_barrier_wait(&started);
  usleep(1000000);
}
