// Shapes that the optimizer rewrites: mutual tail recursion, a break path, a loop in a macro, and a tail-recursive loop.
#include <stdio.h>

static volatile long total;

void leaf(void) { total++; }
void found(void) { total++; }
void done(void) { total++; }

static void odd(int n);
static void even(int n) { n == 0 ? leaf() : odd(n - 1); }
static void odd(int n) { even(n - 1); }

void search(int wanted) {
  for (int i = 0; i < 10; i++) {
    int hit = i == wanted;
    if (hit) {
      found();
      break;
    }
  }
}

#define THRICE_THEN_ONCE(f) do { for (int i = 0; i < 3; i++) f(); f(); } while (0)
void expanded(void) { THRICE_THEN_ONCE(leaf); }

// Too deep for the stack unless it stays a loop; its own count is not checked.
void count_down(long n) {
  total = total + 0;
  n == 0 ? done() : count_down(n - 1);
}

int main(void) {
  volatile int depth = 10;
  even(depth);
  search(3);
  expanded();
#ifdef __OPTIMIZE__
  count_down(depth * 1000000L);
#else
  count_down(depth);
#endif
  printf("total %ld\n", total);
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;done 1
// CALLS: main;even 1
// CALLS: main;even;odd 5
// CALLS: main;even;odd;even 5
// CALLS: main;even;odd;even;leaf 1
// CALLS: main;expanded 1
// CALLS: main;expanded;leaf 1
// CALLS: main;expanded;loop@main.c:25 1
// CALLS: main;expanded;loop@main.c:25;leaf 3
// CALLS: main;search 1
// CALLS: main;search;loop@main.c:15 1
// CALLS: main;search;loop@main.c:15;found 1
// ITERATIONS: main;expanded;loop@main.c:25 3
// ITERATIONS: main;search;loop@main.c:15 4
