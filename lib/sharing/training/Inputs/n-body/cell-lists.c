// Lennard-Jones atoms in linked cells of a long box. The cut-off keeps traffic
// between neighbours, and atoms move to other cells under locks.

#include "../kernel.h"
#include "../team.h"
#include "../vector.h"

typedef struct Atom {
  Vector place, speed;
  struct Atom *next;
} Atom;
static struct Cell {
  pthread_mutex_t mutex;
  Atom *first;
} cells[24][3][3];
static Atom *atoms;
static int layers;

static void setUp(void) {
  layers = 8 + N / 4;
  NEW(atoms, 50 * layers);
}

static struct Cell *cellOf(Vector p) {
  return &cells[most(0, least(layers - 1, p.z / 2))]
               [most(0, least(2, p.y * 0.6))][most(0, least(2, p.x * 0.6))];
}

static void enter(Atom *atom) {
  struct Cell *cell = cellOf(atom->place);
  HOLDING (&cell->mutex)
    atom->next = cell->first, cell->first = atom;
}

static void prepare(int t) {
  BLOCK (i, 50 * layers) {
    atoms[i].place = onLattice(i, 5),
    atoms[i].speed = minus(somewhere(~i), somewhere(i));
    enter(&atoms[i]);
  }
}

static double push(Atom *atom, const Atom *others) {
  double energy = 0;
  for (; others; others = others->next) {
    const Vector apart = minus(atom->place, others->place);
    const double square = dot(apart, apart);
    if (others == atom || square > 2.7)
      continue;
    const double s2 = 0.8 / square, s6 = s2 * s2 * s2;
    addScaled(&atom->speed, apart, 0.01 * s2 * s6 * (s6 - 0.5));
    energy += s6 * (s6 - 1);
  }
  return energy;
}

static void work(int t) {
  FOR (step, 4) {
    double energy = 0;
    BLOCK (c, 9 * layers) {
      const int z = c / 9, y = c / 3 % 3, x = c % 3;
      for (Atom *atom = cells[z][y][x].first; atom; atom = atom->next)
        SPAN (k, most(0, z - 1), least(layers, z + 2))
          SPAN (j, most(0, y - 1), least(3, y + 2))
            SPAN (i, most(0, x - 1), least(3, x + 2))
              energy += push(atom, cells[k][j][i].first);
    }
    keep(lockedSumAsReduction(t, energy));
    Atom *leaving = NULL;
    BLOCK (c, 9 * layers) {
      struct Cell *cell = &cells[c / 9][c / 3 % 3][c % 3];
      for (Atom **link = &cell->first, *atom; (atom = *link);) {
        addScaled(&atom->place, atom->speed, 0.04);
        if (cellOf(atom->place) == cell)
          link = &atom->next;
        else
          *link = atom->next, atom->next = leaving, leaving = atom;
      }
    }
    meet();
    for (Atom *next; leaving; leaving = next)
      next = leaving->next, enter(leaving);
    meet();
  }
}

KERNELS(
    {.name = "cell-lists", .setUp = setUp, .prepare = prepare, .work = work})
