// Sibling calls and musttail; the 500,000-step chain overflows the stack unless it stays a jump.
#include <stdio.h>

#define NOINLINE __attribute__((noinline))
static volatile long total;

NOINLINE long last(long x) { total++; return x; }
NOINLINE long middle(long x) { return last(x + 1); }
NOINLINE long first(long x) { return middle(x + 1); }
NOINLINE long forced(long x) { __attribute__((musttail)) return last(x); }

long pong(long n);
NOINLINE long ping(long n) {
  if (n == 0) { __attribute__((musttail)) return last(n); }
  __attribute__((musttail)) return pong(n - 1);
}
NOINLINE long pong(long n) { __attribute__((musttail)) return ping(n - 1); }

NOINLINE void after(void) { total++; }

int main(void) {
  long s = 0;
  for (int i = 0; i < 6; i++) { s += first(i); after(); }
  for (int i = 0; i < 3; i++) { s += forced(i); after(); }
  s += ping(500000);
  after();
  printf("sum %ld total %ld\n", s, total);
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;after 10
// CALLS: main;first 6
// CALLS: main;first;middle 6
// CALLS: main;first;middle;last 6
// CALLS: main;forced 3
// CALLS: main;forced;last 3
// CALLS: main;ping 1
// CALLS: main;ping;pong 250000
// CALLS: main;ping;pong;ping 250000
// CALLS: main;ping;pong;ping;last 1
