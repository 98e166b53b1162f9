#include "kernel.h"

static void samples(int t) {
  BLOCK (i, 16 * N)
    A[i] = noise(i);
}

// One thread adds up the others' bins.
static void histogram(int t) {
  FOR (bin, N)
    B[t * N + bin] = 0;
  BLOCK (i, 16 * N)
    ++B[t * N + (int)(A[i] * N)];
  meet();
  if (t == 0)
    FOR (other, T)
      FOR (bin, N)
        C[bin] += B[other * N + bin];
}

static void binaryTree(int t) {
  FOR (i, N)
    B[t * N + i] = 0;
  BLOCK (i, 16 * N)
    B[t * N + i % N] += A[i];
  for (int distance = 1; distance < T; distance *= 2) {
    meet();
    if (t % (2 * distance) == 0 && t + distance < T)
      FOR (i, N)
        B[t * N + i] += B[(t + distance) * N + i];
  }
}

// Everyone adds to one sum, again and again.
static void integral(int t) {
  static double total;
  FOR (term, N) {
    double own = 0;
    BLOCK (i, 64)
      own += 4 / (1 + (i + term) * (i + term) / 4096.0);
    LOCKED total += own;
    meet();
  }
  sink = total;
}

// Everyone adds its own counts to the common ones, under a lock.
static void digits(int t) {
  long counts[64] = {0};
  static long common[64];
  BLOCK (i, 16 * N)
    ++counts[(int)(A[i] * 64)];
  LOCKED FOR (digit, 64) common[digit] += counts[digit];
  meet();
  if (t == 0)
    FOR (digit, 64)
      sink = common[digit];
}

// The upper half folds onto the lower, keeping the largest values.
static void largest(int t) {
  double *best = B + t * 32;
  FOR (k, 32)
    best[k] = 0;
  BLOCK (i, 16 * N)
    best[i % 32] = fmax(best[i % 32], A[i]);
  for (int left = T; left > 1; left = (left + 1) / 2) {
    meet();
    if (t < left / 2)
      FOR (k, 32)
        best[k] = fmax(best[k], B[(t + (left + 1) / 2) * 32 + k]);
  }
}

// The last thread collects a few moments of each batch.
static void moments(int t) {
  FOR (batch, 12) {
    double *own = B + (batch * T + t) * 8;
    FOR (power, 4) {
      own[power] = 0;
      FOR (i, N)
        own[power] += pow(noise(batch * T * N + t * N + i), power);
    }
    meet();
    if (t == T - 1)
      FOR (other, T)
        FOR (power, 4)
          C[power] += B[(batch * T + other) * 8 + power];
  }
}

// Counts of words go to a collector as messages.
static void words(int t) {
  double counts[26] = {0};
  FOR (document, t == 0 ? 4 * (T - 1) : 4) {
    if (t == 0) {
      get(&queues[0], counts, 26);
      FOR (letter, 26)
        C[letter] += counts[letter];
    } else {
      FOR (i, 4 * N)
        ++counts[(int)(26 * noise(t * document + i))];
      put(&queues[0], counts, 26);
    }
  }
}

// Groups of four combine their covariances, and then their leaders do.
static void covariance(int t) {
  double *own = B + t * 64;
  FOR (k, 64)
    own[k] = 0;
  BLOCK (row, 2 * N)
    FOR (k, 64)
      own[k] += A[row * 8 + k / 8] * A[row * 8 + k % 8];
  meet();
  if (t % 4 == 0)
    for (int other = t + 1; other < t + 4 && other < T; ++other)
      FOR (k, 64)
        own[k] += B[other * 64 + k];
  meet();
  if (t == 0)
    for (int leader = 4; leader < T; leader += 4)
      FOR (k, 64)
        own[k] += B[leader * 64 + k];
}

// A running minimum and a count, as atomics.
static void extremes(int t) {
  static atomic_long count, least = 1 << 30;
  FOR (round, 24) {
    long own = 1 << 30, seen = least;
    FOR (i, N)
      own = fmin(own, noise((round * T + t) * N + i) * 1e9);
    while (own < seen && !atomic_compare_exchange_weak(&least, &seen, own)) {
    }
    count += N;
    meet();
  }
}

KERNELS({"digits", samples, digits}, {"histogram", samples, histogram},
        {"binary-tree", samples, binaryTree}, {"integral", NULL, integral},
        {"largest", samples, largest}, {"moments", NULL, moments},
        {"words", NULL, words}, {"covariance", samples, covariance},
        {"extremes", NULL, extremes})
