// One thread fills an array, a second runs a loop on parts of it that overlap
// in many ways, and a third reads it all.

#include <pthread.h>

enum { Size = 3000, Middle = 1400 };

static int cells[Size], places[Size];
static volatile int sink;
static pthread_barrier_t barrier;

#define LOOP(name, ...)                                                        \
  __attribute__((noinline)) static void name(int *to, int *from, int n) {      \
    __VA_ARGS__;                                                               \
  }
#define UP for (int i = 0; i < n; ++i)

LOOP(copy, UP to[i] = from[i] + 1)
LOOP(backwards, for (int i = n - 1; i >= 0; --i) to[i] = from[i] + 1)
LOOP(add, UP to[i] += from[i])
LOOP(ahead, UP to[i] = to[i + 3] * 3)
LOOP(behind, UP to[i + 3] = to[i] * 3)
LOOP(rewrite, UP { to[i] = i; from[i] ^= to[i]; })
LOOP(smooth, UP to[i] = from[i - 1] + from[i] + from[i + 40])
LOOP(pairs, UP to[i] = from[2 * i] - from[2 * i + 1])
LOOP(gaps, UP to[2 * i] = from[3 * i] + 1)
LOOP(scatter, UP to[places[i]] = from[i] + 1)
LOOP(gather, UP to[i] = from[places[i]] + 1)
LOOP(some, UP if (places[i] & 1) to[i] = i)
LOOP(again, for (int round = 0; round < 3; ++round) {
  UP to[i] = i ^ from[round];
  to[n / 2] = round;
})

static void (*const loops[])(int *, int *, int) = {
    copy, backwards, add,     ahead,  behind, rewrite, smooth,
    pairs, gaps,     scatter, gather, some,   again};
static const int shifts[] = {-1100, -300, -41, -1, 0, 1, 7, 299, 300, 1000};
static const int lengths[] = {5, 64, 300};

#define EACH(item, array)                                                      \
  for (unsigned item = 0; item < sizeof array / sizeof *array; ++item)

static void *member(void *argument) {
  const long turn = (long)argument;
  if (turn == 1)
    EACH(i, places) places[i] = i * 77 % 300;
  EACH(loop, loops) EACH(shift, shifts) EACH(length, lengths) {
    if (turn == 0)
      EACH(i, cells) cells[i] = i;
    pthread_barrier_wait(&barrier);
    if (turn == 1)
      loops[loop](cells + Middle + shifts[shift], cells + Middle, lengths[length]);
    pthread_barrier_wait(&barrier);
    int sum = 0;
    if (turn == 2)
      EACH(i, cells) sum ^= cells[i];
    if (turn == 2)
      sink = sum;
    pthread_barrier_wait(&barrier);
  }
  return 0;
}

int main(void) {
  pthread_t second, third;
  pthread_barrier_init(&barrier, 0, 3);
  pthread_create(&second, 0, member, (void *)1);
  pthread_create(&third, 0, member, (void *)2);
  member(0);
  pthread_join(second, 0);
  pthread_join(third, 0);
}
