// A fast multipole method in the plane, with complex expansions. Coarse levels
// have fewer boxes than threads, and leaves hold uneven numbers of charges.

#include "../kernel.h"
#include "../team.h"

enum { Terms = 5, Depth = 3 };
typedef double complex Point;
typedef struct {
  Point centre, outer[Terms], inner[Terms], places[12], fields[12];
  int count;
} Box;
static Box boxes[Depth + 1][8][8];
static double choose[2 * Terms][2 * Terms];

static void setUp(void) {
  FOR (n, 2 * Terms)
    FOR (k, n + 1)
      choose[n][k] = k ? choose[n - 1][k - 1] + choose[n - 1][k] : 1;
  FOR (level, Depth + 1)
    FOR (i, 1 << level)
      FOR (j, 1 << level)
        boxes[level][i][j].centre = (i + 0.5 + I * (j + 0.5)) / (1 << level);
}

static void prepare(int t) {
  BLOCK (b, 64) {
    Box *box = &boxes[Depth][b / 8][b % 8];
    box->count = 2 + noise(b) * N / 7;
    FOR (p, box->count)
      box->places[p] =
          box->centre +
          (noise(b * 12 + p) - 0.5 + I * (noise(~b * 12 + p) - 0.5)) / 9;
  }
}

static Point inverse(Point z) {
  return conj(z) / (creal(z) * creal(z) + cimag(z) * cimag(z));
}

static void powers(Point *out, Point z, int n) {
  FOR (k, n)
    out[k] = k ? out[k - 1] * z : 1;
}

static void expand(int level, int i, int j) {
  Box *box = &boxes[level][i][j];
  Point z[Terms];
  FOR (k, Terms)
    box->outer[k] = box->inner[k] = 0;
  FOR (p, box->count) {
    powers(z, box->places[p] - box->centre, Terms);
    FOR (k, Terms)
      box->outer[k] += z[k];
  }
  FOR (c, level < Depth ? 4 : 0) {
    const Box *child = &boxes[level + 1][2 * i + c / 2][2 * j + c % 2];
    powers(z, child->centre - box->centre, Terms);
    FOR (k, Terms)
      FOR (m, k + 1)
        box->outer[k] += choose[k][m] * child->outer[m] * z[k - m];
  }
}

static void interact(int level, int i, int j) {
  Box *box = &boxes[level][i][j], *parent = &boxes[level - 1][i / 2][j / 2];
  Point z[2 * Terms];
  powers(z, parent->centre - box->centre, Terms);
  FOR (k, Terms)
    SPAN (m, k, Terms)
      box->inner[k] += choose[m][k] * parent->inner[m] * z[m - k];
  SPAN (a, most(0, i / 2 * 2 - 2), least(1 << level, i / 2 * 2 + 4))
    SPAN (b, most(0, j / 2 * 2 - 2), least(1 << level, j / 2 * 2 + 4)) {
      const Box *other = &boxes[level][a][b];
      if (abs(a - i) > 1 || abs(b - j) > 1) {
        powers(z, inverse(box->centre - other->centre), 2 * Terms);
        FOR (k, Terms)
          FOR (m, Terms)
            box->inner[k] += choose[k + m][k] * other->outer[m] * z[k + m + 1];
      } else {
        FOR (p, box->count)
          FOR (q, other->count)
            if (box != other || p != q)
              box->fields[p] += inverse(box->places[p] - other->places[q]);
      }
    }
  FOR (p, box->count) {
    powers(z, box->centre - box->places[p], Terms);
    FOR (k, Terms)
      box->fields[p] += box->inner[k] * z[k];
  }
}

static void work(int t) {
  FOR (step, 3) {
    for (int level = Depth; level > 1; --level) {
      BLOCK (b, 1 << 2 * level)
        expand(level, b >> level, b % (1 << level));
      meet();
    }
    SPAN (level, 2, Depth + 1) {
      BLOCK (b, 1 << 2 * level)
        interact(level, b >> level, b % (1 << level));
      meet();
    }
    BLOCK (b, 64) {
      Box *box = &boxes[Depth][b / 8][b % 8];
      FOR (p, box->count)
        box->places[p] += 1e-6 * conj(box->fields[p]),
            keep(creal(box->fields[p])), box->fields[p] = 0;
    }
  }
}

KERNELS(
    {.name = "multipoles", .setUp = setUp, .prepare = prepare, .work = work})
