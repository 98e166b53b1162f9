// The slot's register costs no tail call its jump, with or without link-time optimization.
// RUN: %scratch && for flags in "" "-flto -fuse-ld=lld"; do bough-cc -O2 $flags %s -o prog && ./prog || exit; done
#define PARAMETERS long n, long a, long b, long c, long d, long e
static volatile long cell = 1;
static long ping(PARAMETERS);
__attribute__((noinline)) long pong(PARAMETERS) { return n ? ping(n - 1, b, c, d, e, a) : a + b + c + d + e; }
__attribute__((noinline)) static long ping(PARAMETERS) { return pong(n, a + cell, b, c, d, e); }
int main(void) { return pong(5000000, cell, cell, cell, cell, cell) != 5000005; }
