#include "kernel.h"

typedef struct {
  double x[3], v[3], f[3], mass;
} Body;
static Body bodies[4096];

static void scatter(int t) {
  BLOCK (i, 2 * N)
    bodies[i] =
        (Body){{noise(3 * i), noise(3 * i + 1), noise(3 * i + 2)}, {0}, {0}, 1};
}

static void move(int t) {
  meet();
  BLOCK (i, 2 * N)
    FOR (d, 3) {
      bodies[i].x[d] += 1e-6 * (bodies[i].v[d] += 1e-6 * bodies[i].f[d]);
      bodies[i].f[d] = 0;
    }
  meet();
}

#define APART(a, b)                                                            \
  double dx = (b)[0] - (a)[0], dy = (b)[1] - (a)[1], dz = (b)[2] - (a)[2],     \
         r2 = dx * dx + dy * dy + dz * dz + 1e-3
#define PUSH(force, by)                                                        \
  ((force)[0] += (by) * dx, (force)[1] += (by) * dy, (force)[2] += (by) * dz)

static void gravity(int t) {
  FOR (step, 3) {
    BLOCK (i, 2 * N)
      FOR (j, 2 * N) {
        APART(bodies[i].x, bodies[j].x);
        double pull = bodies[j].mass / (r2 * sqrt(r2));
        PUSH(bodies[i].f, pull);
      }
    move(t);
  }
}

// Each pair once, against the next half of the molecules; forces are added
// under a lock.
static void lennardJones(int t) {
  FOR (step, 3) {
    double force[512][3] = {{0}};
    BLOCK (i, 2 * N)
      for (int k = 1; k < N; ++k) {
        int j = (i + k) % (2 * N);
        APART(bodies[i].x, bodies[j].x);
        double six = 1e-6 / (r2 * r2 * r2), by = six * (1 - 2 * six) / r2;
        PUSH(force[i], by), PUSH(force[j], -by);
      }
    LOCKED FOR (j, 2 * N) if (force[j][0] != 0) FOR (d, 3) bodies[j].f[d] +=
        force[j][d];
    move(t);
  }
}

static struct {
  double x[3], mass;
} cells[64];
static int cellOf(const Body *body) {
  return ((int)(body->x[0] * 4) & 3) * 16 + ((int)(body->x[1] * 4) & 3) * 4 +
         ((int)(body->x[2] * 4) & 3);
}

// Far cells act through their centres of mass, which one thread works out.
static void treeCode(int t) {
  static int head[64], next[512];
  FOR (step, 3) {
    if (t == 0) {
      memset(cells, 0, sizeof cells), memset(head, -1, sizeof head);
      FOR (i, 2 * N) {
        int c = cellOf(&bodies[i]);
        next[i] = head[c], head[c] = i, cells[c].mass += 1;
        FOR (d, 3)
          cells[c].x[d] += (bodies[i].x[d] - cells[c].x[d]) / cells[c].mass;
      }
    }
    meet();
    BLOCK (i, 2 * N)
      FOR (c, 64) {
        APART(bodies[i].x, cells[c].x);
        if (r2 > 0.15)
          PUSH(bodies[i].f, cells[c].mass / (r2 * sqrt(r2)));
        else
          for (int j = head[c]; j >= 0; j = next[j]) {
            APART(bodies[i].x, bodies[j].x);
            PUSH(bodies[i].f, 1 / (r2 * sqrt(r2)));
          }
      }
    move(t);
  }
}

// Smoothed particles: first densities, then pressures, within a radius.
static void fluid(int t) {
  FOR (step, 2) {
    BLOCK (i, 2 * N) {
      A[i] = 0;
      FOR (j, 2 * N) {
        APART(bodies[i].x, bodies[j].x);
        if (r2 < 0.1)
          A[i] += exp(-30 * r2);
      }
    }
    meet();
    BLOCK (i, 2 * N)
      FOR (j, 2 * N) {
        APART(bodies[i].x, bodies[j].x);
        if (r2 < 0.1)
          PUSH(bodies[i].f, -(1 / A[i] + 1 / A[j]) * exp(-30 * r2));
      }
    move(t);
  }
}

static void plane(int t) {
  CYCLIC (i, 2 * N)
    A[i] = noise(i), B[i] = noise(i + 999);
}

// Point vortices in a plane, dealt out in turn.
static void vortices(int t) {
  FOR (step, 4) {
    CYCLIC (i, 2 * N) {
      double u = 0, v = 0;
      FOR (j, 2 * N) {
        double dx = A[i] - A[j], dy = B[i] - B[j],
               swirl = (j % 2 - 0.5) / (dx * dx + dy * dy + 0.01);
        u -= swirl * dy, v += swirl * dx;
      }
      C[2 * i] = u, C[2 * i + 1] = v;
    }
    meet();
    CYCLIC (i, 2 * N)
      A[i] += 1e-3 * C[2 * i], B[i] += 1e-3 * C[2 * i + 1];
    meet();
  }
}

// Screened charges, handed out a few at a time, with lists of neighbours.
static void charges(int t) {
  static atomic_int taken[4];
  static int near[512][16];
  FOR (step, 4) {
    for (int first; (first = atomic_fetch_add(&taken[step], 4)) < 2 * N;
         sched_yield())
      for (int i = first; i < first + 4; ++i) {
        if (step == 0)
          for (int j = 1, found = 0; j < 2 * N && found < 16; ++j) {
            APART(bodies[i].x, bodies[i ^ j].x);
            if (r2 < 0.2)
              near[i][found++] = i ^ j;
          }
        FOR (k, 16) {
          APART(bodies[i].x, bodies[near[i][k]].x);
          PUSH(bodies[i].f, -exp(-sqrt(r2)) / r2);
        }
      }
    move(t);
  }
}

// A layout of a graph: all nodes repel, and edges pull.
static void springs(int t) {
  FOR (step, 3) {
    BLOCK (i, 2 * N) {
      FOR (j, 2 * N) {
        APART(bodies[i].x, bodies[j].x);
        PUSH(bodies[i].f, -1 / r2);
      }
      FOR (edge, 3) {
        APART(bodies[i].x, bodies[(int)(noise(3 * i + edge) * 2 * N)].x);
        PUSH(bodies[i].f, r2);
      }
    }
    meet();
    if (t == 0)
      FOR (i, 2 * N)
        FOR (d, 3)
          bodies[i].x[d] += 1e-5 * bodies[i].f[d];
    meet();
  }
}

KERNELS({"gravity", scatter, gravity}, {"lennard-jones", scatter, lennardJones},
        {"tree-code", scatter, treeCode}, {"fluid", scatter, fluid},
        {"vortices", plane, vortices}, {"charges", scatter, charges},
        {"springs", scatter, springs})
