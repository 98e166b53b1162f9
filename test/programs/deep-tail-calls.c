// Recursion that fits the stack only as jumps stays so, and callbacks that end in
// a tail call still hand the context back to an uninstrumented caller.
#include <stdio.h>
long odd(long n);
void each(void (*first)(void), void (*second)(void));
static volatile long total;

long even(long n) { return n == 0 ? 1 : odd(n - 1); }
long depth(long n) { total++; return n == 0 ? 0 : 1 + depth(n - 1); }
long (*volatile next)(long);
long hop(long n) { return n == 0 ? 0 : next(n - 1); }

__attribute__((noinline)) void leaf(void) { total++; }
void down(void) { if (++total % 4) down(); }
void last(void) { odd(1); }

int main(void) {
  next = hop;
  printf("%ld %ld %ld\n", even(4000000), depth(4000000), hop(4000000));
  total = 0;
  each(down, leaf);
  each(last, leaf);
}

// RUN: %exact -O2 -O1 -Os
// BUILD: $PLAIN -O2 -c library.c
// BUILD: $CC $FLAGS main.c other.c library.o -o prog
// CALLS: main 1
// CALLS: main;even 1
// CALLS: main;even;odd 2000000
// CALLS: main;even;odd;even 2000000
// CALLS: main;depth 4000001
// CALLS: main;hop 4000001
// CALLS: main;down 4
// CALLS: main;last 1
// CALLS: main;last;odd 1
// CALLS: main;last;odd;even 1
// CALLS: main;leaf 2

//--- other.c
long even(long n);
long odd(long n) { return n == 0 ? 0 : even(n - 1); }

//--- library.c
void each(void (*first)(void), void (*second)(void)) { first(); second(); }
