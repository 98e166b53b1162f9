// levelN() reaches level0 along 2^N paths, each through N + N more contexts.
static volatile long reached;
__attribute__((noinline)) void level0(void) { reached++; }
#define LEVEL(n, below) \
  __attribute__((noinline)) void left##n(void) { level##below(); } \
  __attribute__((noinline)) void right##n(void) { level##below(); } \
  __attribute__((noinline)) void level##n(void) { left##n(); right##n(); }
LEVEL(1, 0) LEVEL(2, 1) LEVEL(3, 2) LEVEL(4, 3) LEVEL(5, 4) LEVEL(6, 5) LEVEL(7, 6)
LEVEL(8, 7) LEVEL(9, 8) LEVEL(10, 9) LEVEL(11, 10) LEVEL(12, 11) LEVEL(13, 12)
LEVEL(14, 13) LEVEL(15, 14) LEVEL(16, 15) LEVEL(17, 16) LEVEL(18, 17) LEVEL(19, 18)
LEVEL(20, 19) LEVEL(21, 20) LEVEL(22, 21)
