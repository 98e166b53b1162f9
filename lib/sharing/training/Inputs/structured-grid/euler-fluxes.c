// Compressible flow by finite volumes, with four fields in a struct. Fluxes
// divide and take roots, and all agree on each time step.

#include "../kernel.h"
#include "../team.h"

typedef struct {
  double density, momentum[2], energy;
} Cell;
static Cell cells[2][64][32];
static struct { double ratio, courant, elapsed; } gas = {1.4, 0.05};

static void prepare(int t) {
  BLOCK (i, N)
    FOR (j, N / 2)
      cells[0][i][j] =
          (Cell){1 + 0.2 * noise(i * N + j), {0.1, 0}, i < N / 2 ? 2.5 : 2};
}

static double pressure(const Cell *c) {
  return (gas.ratio - 1) * (c->energy - (c->momentum[0] * c->momentum[0] +
                                         c->momentum[1] * c->momentum[1]) /
                                            (2 * c->density));
}

// Adds the Rusanov flux through one face, and returns the speed of its waves.
static double addFlux(Cell *to, const Cell *own, const Cell *other, int axis,
                      double sign, double dt) {
  const double p = pressure(other),
               flow = other->momentum[axis] / other->density;
  const double speed = fabs(flow) + sqrt(gas.ratio * p / other->density);
  to->density += dt * (speed * (other->density - own->density) -
                       sign * flow * other->density);
  FOR (d, 2)
    to->momentum[d] +=
        dt * (speed * (other->momentum[d] - own->momentum[d]) -
              sign * (flow * other->momentum[d] + (d == axis) * p));
  to->energy += dt * (speed * (other->energy - own->energy) -
                      sign * flow * (other->energy + p));
  return speed;
}

static void work(int t) {
  const int width = N / 2;
  double dt = gas.courant;
  FOR (step, 8) {
    Cell(*from)[32] = cells[step % 2], (*to)[32] = cells[!(step % 2)];
    double speeds = 0;
    BLOCK (i, N)
      FOR (j, width) {
        Cell next = from[i][j];
        for (int side = -1; side <= 1; side += 2) {
          speeds += addFlux(&next, &from[i][j], &from[(i + side + N) % N][j], 0,
                            side, dt);
          speeds += addFlux(&next, &from[i][j],
                            &from[i][(j + side + width) % width], 1, side, dt);
        }
        to[i][j] = next;
      }
    dt = gas.courant * 4 * N * width / sumAsReduction(t, speeds);
    if (t == 0)
      keep(gas.elapsed += dt);
  }
}

KERNELS({.name = "euler-fluxes", .prepare = prepare, .work = work})
