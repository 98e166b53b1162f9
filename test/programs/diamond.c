// One leaf reached along two paths, with a different count on each.
#include <stdio.h>

static volatile long total;

void leaf(void) { total++; }
void shared(int n) { for (int i = 0; i < n; i++) leaf(); }
void left(void) { shared(3); }
void right(void) { shared(2); shared(5); }

int main(void) {
  for (int i = 0; i < 10; i++) left();
  for (int i = 0; i < 4; i++) right();
  leaf();
  printf("total %ld\n", total);
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;leaf 1
// CALLS: main;left 10
// CALLS: main;left;shared 10
// CALLS: main;left;shared;leaf 30
// CALLS: main;right 4
// CALLS: main;right;shared 8
// CALLS: main;right;shared;leaf 28
