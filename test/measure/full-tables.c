// Striped locks fill the tables, each of which says so, and the locks that matter are still found.
// RUN: %scratch && bough-cc -O2 %s -o prog
// RUN: env BOUGH_LOCK_RECORDS=400 bough record --with locks -- ./prog
// RUN: bough locks --json 2> warnings | %expect \
// RUN:     'next(r for r in it["locks"] if r["object"] == "hot")["waits"] == 1' \
// RUN:     'sum(r["waits"] for r in it["locks"] if r["kind"] == "mutex") == 1001' \
// RUN:     '["hot", "inner"] in [sorted(s["held"] for s in c["steps"]) for c in it["cycles"]]'
// RUN: FileCheck %s < warnings
// CHECK-DAG: the table of lock orders is full, {{.*}} BOUGH_LOCK_RECORDS raises its limit of 400
// CHECK-DAG: the table of awaited objects is full, {{.*}} BOUGH_LOCK_RECORDS raises its limit of 400
// CHECK-DAG: table of held locks is full, {{.*}} BOUGH_HELD_LOCKS raises its limit of 32

// RUN: env BOUGH_HELD_LOCKS=40 bough record --with locks -- ./prog
// RUN: bough locks --json 2> warnings | %expect 'sum(r["kind"] == "mutex" for r in it["locks"]) == 1001' \
// RUN:     'sorted(sorted(s["held"] for s in c["steps"]) for c in it["cycles"]) == [["hot", "inner"], ["last", "stripes+28000"]]'
// RUN: not grep 'is full' warnings
// RUN: env BOUGH_HELD_LOCKS=many ./prog 2>&1 | grep 'BOUGH_HELD_LOCKS=many is ignored: expected a number from 16 to 64K'
#include <pthread.h>

pthread_mutex_t stripes[1000], outer, inner, last, hot;

void both(pthread_mutex_t *first, pthread_mutex_t *second) {
  pthread_mutex_lock(first), pthread_mutex_lock(second);
  pthread_mutex_unlock(second), pthread_mutex_unlock(first);
}
void contend(pthread_mutex_t *lock) {
  pthread_mutex_lock(lock);
  pthread_mutex_timedlock(lock, &(struct timespec){0});
  pthread_mutex_unlock(lock);
}

int main(void) {
  for (int i = 0; i < 1000; i++)
    both(&outer, &stripes[i]), both(&stripes[i], &last), contend(&stripes[i]);
  for (int i = 0; i < 40; i++)
    pthread_mutex_trylock(&stripes[i]);
  for (int i = 0; i < 40; i++)
    pthread_mutex_unlock(&stripes[i]);
  both(&hot, &inner), both(&inner, &hot), contend(&hot);
  both(&last, &stripes[700]);
}
