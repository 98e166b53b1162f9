// Forces from a Gaussian potential between particles in adjacent boxes,
// computed just once. Nothing divides, and little but the input is shared.

#include "../kernel.h"
#include "../team.h"
#include "../vector.h"

enum { PerBox = 10 };
typedef struct {
  int first, neighbours, neighbour[27];
} Box;
static Box *boxes;
static Vector *places, *forces;
static double *charges, *potentials;
static struct {
  int side, boxes;
  double screening;
} space;

static void setUp(void) {
  const int side = space.side = 3 + N / 64;
  space.boxes = side * side * side, space.screening = 0.7;
  NEW(boxes, space.boxes), NEW(places, space.boxes * PerBox),
      NEW(forces, space.boxes * PerBox), NEW(charges, space.boxes * PerBox),
      NEW(potentials, space.boxes * PerBox);
  FOR (b, space.boxes) {
    boxes[b].first = b * PerBox;
    FOR (c, space.boxes)
      if (abs(b % side - c % side) < 2 &&
          abs(b / side % side - c / side % side) < 2 &&
          abs(b / side / side - c / side / side) < 2)
        boxes[b].neighbour[boxes[b].neighbours++] = c;
  }
}

static void prepare(int t) {
  BLOCK (i, space.boxes * PerBox) {
    places[i] = minus(onLattice(i / PerBox, space.side), somewhere(i));
    charges[i] = noise(i) - 0.5;
  }
}

static void interact(const Box *home, const Box *other) {
  SPAN (i, home->first, home->first + PerBox)
    SPAN (j, other->first, other->first + PerBox) {
      const Vector apart = minus(places[i], places[j]);
      const double potential =
          charges[j] * exp(-space.screening * dot(apart, apart));
      potentials[i] += potential;
      addScaled(&forces[i], apart, 2 * space.screening * potential);
    }
}

static void work(int t) {
  CHUNK (b, 0, space.boxes)
    FOR (k, boxes[b].neighbours)
      interact(&boxes[b], &boxes[boxes[b].neighbour[k]]);
}

static void outputAsNone(void) {
  FOR (i, space.boxes * PerBox)
    keep(potentials[i] + dot(forces[i], forces[i]));
}

KERNELS({.name = "screened-boxes",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = outputAsNone})
