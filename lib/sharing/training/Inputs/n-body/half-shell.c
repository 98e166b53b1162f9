// Ions in a periodic box. Each meets the next half of all the others, and
// forces are summed privately and then added to their owners under locks.

#include "../kernel.h"
#include "../team.h"
#include "../vector.h"

typedef struct {
  Vector place, speed, force;
  double charge;
} Ion;
static Ion *ions;
static pthread_mutex_t ionLocks[32];
static struct {
  int count;
  double side, dt, potential;
} box;

static void setUp(void) {
  box.count = 3 * N + 1, box.side = 6, box.dt = 0.02;
  NEW(ions, box.count);
  FOR (i, box.count)
    ions[i] = (Ion){onLattice(i, 6), .charge = i % 2 ? 1 : -1};
}

static double pairForces(int i, Vector *forces) {
  double potential = 0;
  SPAN (ahead, 1, box.count / 2 + 1) {
    const int j = (i + ahead) % box.count;
    const Vector apart = wrapped(minus(ions[i].place, ions[j].place), box.side);
    const double square = dot(apart, apart);
    if (square > 9)
      continue;
    const double coulomb = ions[i].charge * ions[j].charge / sqrt(square),
                 force = (coulomb + 0.3 / (square * square * square)) / square;
    addScaled(&forces[i], apart, force), addScaled(&forces[j], apart, -force);
    potential += coulomb;
  }
  return potential;
}

static void work(int t) {
  Vector *forces;
  NEW(forces, box.count);
  FOR (step, 5) {
    double potential = 0;
    BLOCK (i, box.count)
      potential += pairForces(i, forces);
    FOR (i, box.count)
      if (forces[i].x != 0) {
        HOLDING (&ionLocks[i % 32])
          addScaled(&ions[i].force, forces[i], 1);
        forces[i] = (Vector){0};
      }
    potential = lockedSumAsReduction(t, potential);
    if (t == 0)
      keep(box.potential = potential);
    BLOCK (i, box.count) {
      addScaled(&ions[i].speed, ions[i].force, box.dt),
          addScaled(&ions[i].place, ions[i].speed, box.dt);
      ions[i].force = (Vector){0};
    }
    meet();
  }
  free(forces);
}

KERNELS({.name = "half-shell", .setUp = setUp, .work = work})
