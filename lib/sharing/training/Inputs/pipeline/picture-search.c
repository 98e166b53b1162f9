// Finds pictures like a query in up to six stages, with a pool in each inner
// one. Data shrinks as it goes, and one stage reads a database.

#include "../channel.h"
#include "../kernel.h"
#include "../team.h"

enum { Side = 24, Features = 16, Stored = 48 };
typedef struct {
  unsigned char pixels[Side][Side], regions[Side][Side];
  float features[Features], distances[Stored];
  int best;
} Query;
static float database[Stored][Features];
static Channel links[6];
static int inner;

static int stageOf(int t) {
  return t == 0 ? 0 : t == T - 1 ? inner + 1 : 1 + (t - 1) * inner / (T - 2);
}

static void setUp(void) {
  inner = least(4, T - 2);
  FOR (t, T)
    ++links[stageOf(t)].senders, links[stageOf(t)].capacity = 6;
  FOR (s, Stored)
    FOR (f, Features)
      database[s][f] = 9 * noise(s * Features + f);
}

static void segment(Query *q) {
  SPAN (i, 1, Side)
    SPAN (j, 1, Side)
      q->regions[i][j] =
          (q->pixels[i][j] + q->pixels[i - 1][j] + q->pixels[i][j - 1]) / 48;
}

static void describe(Query *q) {
  FOR (i, Side)
    FOR (j, Side)
      q->features[q->regions[i][j]] += q->pixels[i][j] / 255.f;
  FOR (f, Features)
    q->features[f] = sqrtf(q->features[f]);
}

static void compare(Query *q) {
  FOR (s, Stored)
    FOR (f, Features)
      q->distances[s] +=
          (q->features[f] - database[s][f]) * (q->features[f] - database[s][f]);
}

static void rank(Query *q) {
  FOR (s, Stored)
    if (q->distances[s] < q->distances[q->best])
      q->best = s;
}

static void work(int t) {
  static void (*const steps[])(Query *) = {segment, describe, compare, rank};
  const int stage = stageOf(t);
  Query *q;
  if (stage == 0) {
    FOR (number, N + 16) {
      NEW(q, 1);
      FOR (i, Side)
        FOR (j, Side)
          q->pixels[i][j] = 255 * noise(number * 99 + i / 3 * Side + j / 3);
      post(&links[0], q);
    }
  } else if (stage <= inner) {
    RECEIVE (q, &links[stage - 1]) {
      SPAN (step, (stage - 1) * 4 / inner, stage * 4 / inner)
        steps[step](q);
      post(&links[stage], q);
    }
  } else {
    RECEIVE (q, &links[inner])
      keep(q->distances[q->best]), free(q);
  }
  leave(&links[stage]);
}

KERNELS({.name = "picture-search", .setUp = setUp, .work = work})
