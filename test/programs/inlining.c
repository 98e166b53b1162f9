// Inline, always_inline, empty and constant-folded functions keep their contexts.
#include <stdio.h>

static inline int square(int x) { return x * x; }
static inline __attribute__((always_inline)) int norm(int x, int y) { return square(x) + square(y); }
static void nothing(void) {}
static int seven(void) { nothing(); return 7; }
__attribute__((noinline)) int kept(int x) { return norm(x, 1); }

static int sum(int n) {
  int s = 0;
  for (int i = 0; i < n; i++) s += norm(i, 0);
  return s;
}

int main(void) {
  int s = sum(100);
  for (int i = 0; i < 5; i++) s += seven();
  s += kept(2) + kept(2);
  printf("sum %d\n", s);
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;kept 2
// CALLS: main;kept;norm 2
// CALLS: main;kept;norm;square 4
// CALLS: main;seven 5
// CALLS: main;seven;nothing 5
// CALLS: main;sum 1
// CALLS: main;sum;norm 100
// CALLS: main;sum;norm;square 200
