// A star cluster with forces and their derivatives from all pairs. Stars have
// time steps of their own, and those that are due are claimed in turn.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"
#include "../vector.h"

typedef struct {
  Vector place, speed, pull, jerk;
  double mass;
  int updated, period;
} Star;
static Star stars[160];
static struct { Vector place, speed; } predicted[160];
static int count, due[160], dueCount;
static atomic_int nextDue;
static const double tick = 0.002;

static void setUp(void) { count = 2 * N + 13; }

static void prepare(int t) {
  BLOCK (i, count)
    stars[i] = (Star){minus(somewhere(i), somewhere(~i)),
                      scaled(somewhere(i + 999), 0.1),
                      .mass = (0.5 + noise(i)) / count, .period = 1 << i % 3};
}

static void predict(int i, int now) {
  const Star *s = &stars[i];
  const double dt = tick * (now - s->updated);
  predicted[i].place = s->place, predicted[i].speed = s->speed;
  addScaled(&predicted[i].place, s->speed, dt),
      addScaled(&predicted[i].place, s->pull, dt * dt / 2);
  addScaled(&predicted[i].speed, s->pull, dt),
      addScaled(&predicted[i].speed, s->jerk, dt * dt / 2);
}

static void update(int i, int now) {
  Star *s = &stars[i];
  Vector pull = {0}, jerk = {0};
  FOR (j, count) {
    const Vector r = minus(predicted[j].place, predicted[i].place),
                 v = minus(predicted[j].speed, predicted[i].speed);
    const double square = dot(r, r) + 1e-3,
                 weight = stars[j].mass / (square * sqrt(square));
    addScaled(&pull, r, weight), addScaled(&jerk, v, weight),
        addScaled(&jerk, r, -3 * weight * dot(r, v) / square);
  }
  s->place = predicted[i].place, s->speed = predicted[i].speed;
  addScaled(&s->speed, minus(pull, s->pull), tick * s->period / 2);
  s->pull = pull, s->jerk = jerk, s->updated = now;
}

static void scheduleAsNone(int now) {
  dueCount = nextDue = 0;
  FOR (i, count)
    if (now % stars[i].period == 0)
      due[dueCount++] = i;
}

static void work(int t) {
  SPAN (now, 1, 9) {
    if (t == 0)
      scheduleAsNone(now);
    BLOCK (i, count)
      predict(i, now);
    meet();
    CLAIM (k, &nextDue, dueCount)
      update(due[k], now);
    meet();
  }
}

static void reportAsReduction(void) {
  double energy = 0;
  FOR (i, count)
    energy += stars[i].mass * dot(stars[i].speed, stars[i].speed);
  keep(energy);
}

KERNELS({.name = "block-steps",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = reportAsReduction})
