// Direct and mutual recursion fold without losing a caller, and returns restore the context.
#include <stdio.h>

static volatile long total;

void leaf(void) { total++; }
void on_return(void) { total++; }
int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

void odd(int n);
void even(int n) {
  if (n == 0) leaf();
  else odd(n - 1);
}
void odd(int n) {
  even(n - 1);
  on_return();
}

int main(void) {
  int f = fib(15);
  for (int i = 0; i < 3; i++) even(10);
  odd(3);
  printf("fib %d total %ld\n", f, total);
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;even 3
// CALLS: main;even;odd 15
// CALLS: main;even;odd;even 15
// CALLS: main;even;odd;even;leaf 3
// CALLS: main;even;odd;on_return 15
// CALLS: main;fib 1973
// CALLS: main;odd 1
// CALLS: main;odd;even 2
// CALLS: main;odd;even;leaf 1
// CALLS: main;odd;even;odd 1
// CALLS: main;odd;even;odd;on_return 1
// CALLS: main;odd;on_return 1
