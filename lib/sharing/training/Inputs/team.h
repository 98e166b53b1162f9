// Partitions, locks and global sums for the untidy programs.

#pragma once

#include "kernel.h"

#define SPAN(i, from, to) for (int i = (from), i##End = (to); i < i##End; ++i)
/// Thread `t`'s part of a range. Parts are rounded up, so the last threads may
/// get little or nothing.
#define CHUNK(i, from, to)                                                     \
  SPAN (i, (from) + chunkStart(t, (to) - (from)),                              \
        (from) + chunkStart(t + 1, (to) - (from)))
#define HOLDING(mutex)                                                         \
  for (int held = !pthread_mutex_lock(mutex); held;                            \
       held = pthread_mutex_unlock(mutex))
#define NEW(pointer, count) ((pointer) = calloc(count, sizeof *(pointer)))
#define EXCHANGE(a, b)                                                         \
  do {                                                                         \
    __typeof__(a) former = a;                                                  \
    a = b, b = former;                                                         \
  } while (0)

static inline int least(int a, int b) { return a < b ? a : b; }
static inline int most(int a, int b) { return a > b ? a : b; }

static inline int chunkStart(int t, int n) {
  return least(n, t * ((n + T - 1) / T));
}

/// Ends the program if it has gone wrong.
static inline void require(int condition) {
  if (!condition)
    abort();
}

/// Uses a result, so that the optimizer keeps the work behind it.
static inline void keep(double result) {
  require(isfinite(result));
  sink = result;
}

/// The sum over the team, which each thread forms for itself. Is a barrier.
static inline double sumAsReduction(int t, double own) {
  static double parts[2][MostThreads];
  static _Thread_local int turn;
  double *part = parts[turn++ % 2], sum = 0;
  part[t] = own;
  meet();
  FOR (other, T)
    sum += part[other];
  return sum;
}

/// The same through one variable under a lock. Three take turns, so that one
/// can be cleared while another is still being read.
static inline double lockedSumAsReduction(int t, double own) {
  static double sums[3];
  static _Thread_local int turn;
  double *sum = &sums[turn++ % 3];
  HOLDING (&lock)
    *sum += own;
  if (t == 0)
    sums[turn % 3] = 0;
  meet();
  return *sum;
}
