// Bisects triangles near a moving front, and spreads heat through their shared
// corners. New elements come from one pool, and are dealt out anew.

#include "../kernel.h"
#include "../team.h"

enum { Most = 4096, Side = 8 };
typedef struct {
  float x, y, heat, gathered;
  int count;
  pthread_mutex_t mutex;
} Corner;
typedef struct {
  int corner[3];
} Triangle;
static Corner corners[Most];
static Triangle triangles[Most];
static atomic_int cornerCount, triangleCount;
static struct {
  pthread_mutex_t mutex;
  int count, other[32], middle[32];
} edges[Most];

static void setUp(void) {
  FOR (c, Side * Side)
    corners[cornerCount++] = (Corner){c % Side, c / Side, noise(c)};
  FOR (c, Side * (Side - 1))
    if (c % Side < Side - 1) {
      triangles[triangleCount++] = (Triangle){{c, c + Side + 1, c + 1}};
      triangles[triangleCount++] = (Triangle){{c, c + Side + 1, c + Side}};
    }
}

// The corner in the middle of an edge, which a neighbour may have made already.
static int middleOf(int a, int b) {
  int middle = -1;
  HOLDING (&edges[a].mutex) {
    FOR (k, edges[a].count)
      if (edges[a].other[k] == b)
        middle = edges[a].middle[k];
    if (middle >= 0)
      continue;
    middle = cornerCount++;
    corners[middle] = (Corner){(corners[a].x + corners[b].x) / 2,
                               (corners[a].y + corners[b].y) / 2,
                               (corners[a].heat + corners[b].heat) / 2};
    edges[a].other[edges[a].count] = b,
    edges[a].middle[edges[a].count++] = middle;
  }
  return middle;
}

static void refine(Triangle *triangle, float front) {
  const int a = triangle->corner[0], b = triangle->corner[1],
            c = triangle->corner[2];
  if (fabsf(hypotf(corners[c].x, corners[c].y) - front) > N / 40.f)
    return;
  const int middle = middleOf(least(a, b), most(a, b));
  *triangle = (Triangle){{c, a, middle}};
  triangles[triangleCount++] = (Triangle){{b, c, middle}};
}

static void spread(const Triangle *triangle) {
  float mean = 0;
  FOR (k, 3)
    mean += corners[triangle->corner[k]].heat / 3;
  FOR (k, 3) {
    Corner *c = &corners[triangle->corner[k]];
    HOLDING (&c->mutex)
      c->gathered += mean, ++c->count;
  }
}

static void work(int t) {
  FOR (step, 5) {
    const int before = triangleCount;
    meet();
    BLOCK (k, before)
      refine(&triangles[k], 4 + 0.3f * step);
    meet();
    BLOCK (k, triangleCount)
      spread(&triangles[k]);
    meet();
    BLOCK (c, cornerCount)
      keep(corners[c].heat = corners[c].gathered / corners[c].count),
          corners[c].gathered = corners[c].count = 0;
  }
}

KERNELS({.name = "adaptive-mesh", .setUp = setUp, .work = work})
