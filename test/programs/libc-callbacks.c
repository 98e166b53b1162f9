// Callbacks through qsort, bsearch and pthread_once appear directly under the caller of libc.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static volatile long total;

int key(const void *p) { return *(const int *)p; }
int compare(const void *a, const void *b) { return key(a) - key(b); }
void initialise(void) { total++; }

// Sorting two elements takes exactly one comparison.
int sort_pair(int x) {
  int pair[2] = {x + 1, x};
  qsort(pair, 2, sizeof pair[0], compare);
  return pair[0];
}

// Finding each of seven elements takes 1 + 2*2 + 4*3 = 17 comparisons in all.
int find(int x) {
  static const int sorted[7] = {0, 1, 2, 3, 4, 5, 6};
  return bsearch(&x, sorted, 7, sizeof sorted[0], compare) != NULL;
}

void ensure(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, initialise);
}

int main(void) {
  for (int i = 0; i < 20; i++) total += sort_pair(i);
  for (int i = 0; i < 7; i++) total += find(i);
  for (int i = 0; i < 3; i++) ensure();
  printf("total %ld\n", total);
  return 0;
}

// RUN: %exact
// BUILD: $CC $FLAGS -pthread main.c -o prog
// CALLS: main 1
// CALLS: main;ensure 3
// CALLS: main;ensure;initialise 1
// CALLS: main;find 7
// CALLS: main;find;compare 17
// CALLS: main;find;compare;key 34
// CALLS: main;sort_pair 20
// CALLS: main;sort_pair;compare 20
// CALLS: main;sort_pair;compare;key 40
