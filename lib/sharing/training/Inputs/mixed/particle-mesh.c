// Gravity in the plane, split in two: near forces come from pairs of particles,
// and far ones from a potential that is relaxed on a mesh.

#include "../kernel.h"
#include "../team.h"

typedef struct {
  double x, y, u, v;
} Particle;
static Particle particles[256];
static double mass[66][66], potential[2][66][66];
static int count;

static void setUp(void) { count = 4 * N; }

static void prepare(int t) {
  BLOCK (p, count)
    particles[p] = (Particle){N * noise(p), N * (p + 0.5) / count};
}

static int cell(double x) { return 1 + most(0, least(N - 1, x)); }

static void pairsAsNBody(int t) {
  BLOCK (p, count)
    FOR (q, count) {
      const double dx = particles[q].x - particles[p].x,
                   dy = particles[q].y - particles[p].y,
                   square = dx * dx + dy * dy + 0.1;
      if (square > 2 * N)
        continue;
      const double pull = 0.01 / (square * sqrt(square));
      particles[p].u += pull * dx, particles[p].v += pull * dy;
    }
}

static void depositAsNone(int t) {
  HOLDING (&lock)
    BLOCK (p, count)
      mass[cell(particles[p].y)][cell(particles[p].x)] += 1;
  meet();
}

static void relaxAsStructuredGrid(int t) {
  FOR (sweep, 8) {
    double(*from)[66] = potential[sweep % 2];
    CHUNK (i, 1, N + 1)
      SPAN (j, 1, N + 1)
        potential[!(sweep % 2)][i][j] =
            (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1] +
             mass[i][j]) /
            4;
    meet();
  }
  CHUNK (i, 1, N + 1)
    memset(mass[i], 0, sizeof mass[i]);
}

static void moveAsNone(int t) {
  BLOCK (p, count) {
    Particle *own = &particles[p];
    const int i = cell(own->y), j = cell(own->x);
    own->u += 0.01 * (potential[0][i][j + 1] - potential[0][i][j - 1]),
        own->v += 0.01 * (potential[0][i + 1][j] - potential[0][i - 1][j]);
    keep(own->x += own->u), keep(own->y += own->v);
  }
  meet();
}

static void work(int t) {
  FOR (step, 4)
    pairsAsNBody(t), depositAsNone(t), relaxAsStructuredGrid(t), moveAsNone(t);
}

KERNELS(
    {.name = "particle-mesh", .setUp = setUp, .prepare = prepare, .work = work})
