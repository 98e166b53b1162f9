// A state machine keeps its stack small although its dispatcher is not instrumented, and an
// uninstrumented walker keeps its context although its recursive callback ends in a tail call.
#include <stdio.h>

#define NOINLINE __attribute__((noinline))
#define PLAIN __attribute__((noinline, no_instrument_function))
static volatile long one = 1, total;

#ifdef __OPTIMIZE__
enum { Jumps = 1 };
#else
enum { Jumps = 0 };
#endif

long ping(long), pong(long);
PLAIN long toPing(long n) { return ping(n - one); }
PLAIN long dispatch(long (*state)(long), long n) { return state(n - one); }
NOINLINE long ping(long n) { return n ? dispatch(pong, n) : one; }
NOINLINE long pong(long n) { return toPing(n); }

PLAIN void twice(void (*callback)(int), int depth) {
  callback(depth);
  callback(depth);
  total++;
}

void visit(int depth);
NOINLINE void children(int depth) {
  twice(visit, depth - 1);
  total++;
}
NOINLINE void finish(int depth) {
  if (depth < 0)
    visit(0);
  total++;
}
NOINLINE void visit(int depth) {
  if (depth)
    children(depth);
  finish(depth);
}

int main(void) {
  visit(3);
  long rounds = 0;
  for (int i = 0; i < (Jumps ? 1 : 1000); i++)
    rounds += ping(Jumps ? 4000000 : 4000);
  for (int i = 0; i < (Jumps ? 999 : 0); i++)
    rounds += ping(0);
  printf("%ld %ld\n", rounds, total);
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;visit 1
// CALLS: main;visit;finish 1
// CALLS: main;visit;children 7
// CALLS: main;visit;children;visit 14
// CALLS: main;visit;children;visit;finish 14
// TOTAL: ping 2001000
// TOTAL: pong 2000000
