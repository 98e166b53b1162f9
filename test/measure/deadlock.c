// Two threads deadlock, and are diagnosed while they hang and after they are killed.
// RUN: %scratch && bough-cc -O2 %s -o prog
// RUN: env BOUGH_OUTPUT=out BOUGH_WITH=locks LD_PRELOAD=%build/lib/bough/libbough_locks.so ./prog & \
// RUN:   for try in $(seq 600); do bough locks out > live 2>/dev/null || true; \
// RUN:     grep -q Deadlock live && grep -q 'to end' live && break; sleep 0.1; done; kill -9 $!
// RUN: FileCheck %s < live
// RUN: wait; bough locks out | FileCheck %s
// CHECK:      Deadlock of 2 threads:
// CHECK-NEXT: thread [[ONE:[0-9]+]] waits for mutex [[FIRST:accounts|ledger]]
// CHECK-NEXT:   in {{forward|backward}} > take_second
// CHECK-NEXT:   which thread [[TWO:[0-9]+]] took in {{forward|backward}} > take_first
// CHECK-NEXT: thread [[TWO]] waits for mutex {{accounts|ledger}}
// CHECK-NEXT:   in {{forward|backward}} > take_second
// CHECK-NEXT:   which thread [[ONE]] took in
// CHECK: conflicting orders
// CHECK:      Still waiting:
// CHECK-NEXT: waits for thread {{[0-9]+}} to end
#include <pthread.h>

pthread_mutex_t accounts = PTHREAD_MUTEX_INITIALIZER,
                ledger = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t both;

void take_first(pthread_mutex_t *lock) {
  pthread_mutex_lock(lock);
  pthread_barrier_wait(&both);
}
void take_second(pthread_mutex_t *lock) { pthread_mutex_lock(lock); }
void *forward(void *unused) {
  take_first(&accounts);
  take_second(&ledger);
  return NULL;
}
void *backward(void *unused) {
  take_first(&ledger);
  take_second(&accounts);
  return NULL;
}

int main(void) {
  pthread_t threads[2];
  pthread_barrier_init(&both, NULL, 2);
  pthread_create(&threads[0], NULL, forward, NULL);
  pthread_create(&threads[1], NULL, backward, NULL);
  pthread_join(threads[0], NULL);
}
