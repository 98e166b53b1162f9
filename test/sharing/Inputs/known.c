// known CASE THREADS: traffic that is known by construction. The main thread is
// thread 0 of the team, and nothing but the case's data is shared.

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { Most = 300, Words = 64, Rounds = 3, Often = 20000 };

static _Alignas(64) long rows[Most][Words], next[Most][Words];
static _Alignas(64) char letters[Most * 3];
static _Alignas(64) volatile long packed[Most], padded[Most][8];
static _Alignas(64) atomic_long common;
static _Thread_local volatile long sink;
static pthread_barrier_t barrier;

#define FOR(i, n) for (int i = 0; i < (n); ++i)
#define MEET pthread_barrier_wait(&barrier)

static void fill(long *row, long value) {
  FOR(i, Words) row[i] = value + i; // produces
}

static void sum(const long *row, int words) {
  long total = 0;
  FOR(i, words) total += row[i]; // consumes
  sink = total;
}

static void ring(int t, int n) {
  FOR(round, Rounds) {
    fill(rows[t], round);
    MEET;
    FOR(again, 2) sum(rows[(t + n - 1) % n], Words);
    MEET;
  }
}

static void halo(int t, int n) {
  FOR(round, Rounds) {
    fill(rows[t], round);
    MEET;
    if (t > 0)
      sum(rows[t - 1] + Words - 2, 2);
    if (t < n - 1)
      sum(rows[t + 1], 2);
    MEET;
  }
}

static void broadcast(int t, int n) {
  if (t == 1)
    memset(rows[0], 1, sizeof rows[0]);
  MEET;
  memcpy(next[t], rows[0], sizeof rows[0]);
  MEET;
  sum(next[t], Words);
}

// Three bytes each, so that threads share words and some straddle two.
static void allToAll(int t, int n) {
  FOR(i, 3) letters[3 * t + i] = t;
  MEET;
  long total = 0;
  FOR(i, 3 * n) total += letters[i];
  sink = total;
}

static void shift(int t, int n) {
  if (t == 0)
    FOR(row, 20) fill(rows[row], 0);
  MEET;
  if (t == 1)
    memmove((char *)rows + 1, (char *)rows + 3, 9001);
  MEET;
  if (t == 2)
    sum(rows[0], 20 * Words);
}

static void token(int t, int n) {
  FOR(turn, n) {
    long expected = -1;
    if (turn == t)
      atomic_fetch_add(&common, 1);
    MEET;
    if (t == 0)
      atomic_compare_exchange_strong(&common, &expected, 0);
    MEET;
  }
}

static void own(int t, int n) {
  FOR(round, 100) fill(rows[t], round), sum(rows[t], Words);
}

static void packedCounters(int t, int n) {
  FOR(i, Often) ++packed[t]; // counts
}

__attribute__((noinline)) static void count(long *counter) { ++*counter; }

static void plainCounters(int t, int n) { FOR(i, Often) count((long *)rows + t); }

static void inPlace(int t, int n) {
  FOR(turn, n) {
    if (turn == t)
      FOR(i, Words) rows[0][i] += turn + 1;
    MEET;
  }
}

static void paddedCounters(int t, int n) { FOR(i, Often) ++padded[t][0]; }

static void oneCounter(int t, int n) { FOR(i, Often) ++common; }

static void readBeside(int t, int n) {
  FOR(i, Often) {
    if (t == 0)
      ++packed[0];
    else
      sink = packed[1];
  }
}

// Only pointers pass, from thread 0 to 1. The C library fills the second life.
static void heap(int t, int n) {
  static long *volatile block;
  FOR(way, 2) {
    if (t == 0)
      block = malloc(2048);
    MEET;
    if (t == 1)
      fill(block, 7);
    MEET;
    if (t == 0) {
      char text[2048];
      snprintf(text, sizeof text, "%2040d", way);
      free(block);
      long *again = way ? calloc(1, 2048) : (long *)strdup(text);
      sum(again, Words);
      free(again);
    }
  }
}

__attribute__((noinline)) static void onStack(int t, int lend) {
  static long *volatile lent;
  long row[Words];
  if (!lend) {
    snprintf((char *)row, sizeof row, "%511d", t);
    sum(row, Words);
    return;
  }
  if (t == 0)
    lent = row;
  MEET;
  if (t == 1)
    fill(lent, 7);
  MEET;
}

static void stack(int t, int n) { FOR(life, 2) onStack(t, life == 0); }

// Each is gone before the next starts, which gets its stack and variables.
static void successors(int t, int n) { ++sink; }

static void large(int t, int n) {
  static long *volatile pages;
  enum { Pages = 8192 };
  if (t == 0) {
    pages = mmap(0, Pages * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    FOR(page, Pages) fill(pages + 512 * page, page);
  }
  MEET;
  if (t == 1)
    FOR(page, Pages) sum(pages + 512 * page, Words);
}

static const struct {
  const char *name;
  void (*run)(int t, int n);
} cases[] = {{"ring", ring},         {"halo", halo},
             {"broadcast", broadcast}, {"all-to-all", allToAll},
             {"shift", shift},       {"token", token},
             {"private", own},       {"packed", packedCounters},
             {"padded", paddedCounters}, {"one-counter", oneCounter},
             {"read-beside", readBeside}, {"heap", heap},
             {"stack", stack},       {"successors", successors},
             {"large", large},       {"plain", plainCounters},
             {"in-place", inPlace}};

static void *member(void *argument) {
  long word = (long)argument;
  cases[word >> 32].run(word & 0xffff, word >> 16 & 0xffff);
  return NULL;
}

int main(int argc, char **argv) {
  long chosen = 0, n = atoi(argv[2]);
  while (strcmp(cases[chosen].name, argv[1]))
    ++chosen;
  int inTurn = cases[chosen].run == successors;
  pthread_t threads[Most];
  pthread_barrier_init(&barrier, NULL, n);
  for (long t = 1; t < n; ++t) {
    pthread_create(&threads[t], NULL, member, (void *)(chosen << 32 | n << 16 | t));
    if (inTurn)
      pthread_join(threads[t], NULL);
  }
  member((void *)(chosen << 32 | n << 16));
  for (long t = 1; t < n && !inTurn; ++t)
    pthread_join(threads[t], NULL);
}
