// Flexible molecules of three atoms, moved by a predictor and a corrector. Most
// phases stay within a molecule, and only one looks at pairs.

#include "../kernel.h"
#include "../team.h"
#include "../vector.h"

enum { Orders = 4 };
typedef struct {
  Vector terms[Orders][3], force[3];
  pthread_mutex_t mutex;
} Molecule;
static Molecule molecules[80];
static const double charges[3] = {-0.8, 0.4, 0.4},
                    gear[Orders] = {1. / 6, 5. / 6, 1, 1. / 3};
static struct {
  int count;
  double cutoff, dt, temperature;
} run;

static void setUp(void) {
  run.count = N + 11, run.cutoff = 2.2, run.dt = 0.005;
}

static void prepare(int t) {
  BLOCK (m, run.count)
    FOR (a, 3) {
      Vector *place = &molecules[m].terms[0][a];
      *place = onLattice(m, 4);
      place->x += 0.2 * (a == 1), place->y += 0.2 * (a == 2);
    }
}

static void predict(Molecule *m) {
  FOR (a, 3)
    FOR (pass, Orders - 1)
      for (int k = Orders - 2; k >= pass; --k)
        addScaled(&m->terms[k][a], m->terms[k + 1][a], 1);
}

static void bondForces(Molecule *m) {
  memset(m->force, 0, sizeof m->force);
  FOR (a, 3) {
    const int b = (a + 1) % 3;
    const Vector bond = minus(m->terms[0][a], m->terms[0][b]);
    const double pull = 50 * ((a == 1 ? 0.3 : 0.2) / sqrt(dot(bond, bond)) - 1);
    addScaled(&m->force[a], bond, pull), addScaled(&m->force[b], bond, -pull);
  }
}

static void pairForces(Molecule *m, Molecule *n) {
  const Vector centres = minus(m->terms[0][0], n->terms[0][0]);
  if (dot(centres, centres) > run.cutoff * run.cutoff)
    return;
  Vector onM[3] = {0}, onN[3] = {0};
  FOR (a, 3)
    FOR (b, 3) {
      const Vector apart = minus(m->terms[0][a], n->terms[0][b]);
      const double r = sqrt(dot(apart, apart)),
                   force = charges[a] * charges[b] / (r * r * r) +
                           (a + b ? 0 : 20 * exp(-4 * r) / r);
      addScaled(&onM[a], apart, force), addScaled(&onN[b], apart, -force);
    }
  HOLDING (&m->mutex)
    FOR (a, 3)
      addScaled(&m->force[a], onM[a], 1);
  HOLDING (&n->mutex)
    FOR (b, 3)
      addScaled(&n->force[b], onN[b], 1);
}

static double correct(Molecule *m) {
  double kinetic = 0;
  FOR (a, 3) {
    const Vector error =
        minus(scaled(m->force[a], run.dt * run.dt / 2), m->terms[2][a]);
    FOR (k, Orders)
      addScaled(&m->terms[k][a], error, gear[k]);
    kinetic += dot(m->terms[1][a], m->terms[1][a]);
  }
  return kinetic;
}

static void work(int t) {
  FOR (step, 5) {
    BLOCK (m, run.count)
      predict(&molecules[m]), bondForces(&molecules[m]);
    meet();
    BLOCK (m, run.count)
      SPAN (n, m + 1, run.count)
        pairForces(&molecules[m], &molecules[n]);
    meet();
    double kinetic = 0;
    BLOCK (m, run.count)
      kinetic += correct(&molecules[m]);
    kinetic = lockedSumAsReduction(t, kinetic);
    if (t == 0)
      keep(run.temperature = kinetic / run.count);
  }
}

KERNELS({.name = "triatomic", .setUp = setUp, .prepare = prepare, .work = work})
