// Traces rays through spheres that the main thread placed. Tiles are stolen,
// rays take numbers from a counter, and the picture is written at the end.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"
#include "../vector.h"

typedef struct {
  Vector centre;
  double radius, colour, shine;
} Sphere;
static struct {
  Sphere *spheres;
  int count;
  Vector light;
} scene;
static unsigned char picture[64][64];
static atomic_long rays;

static void setUp(void) {
  NEW(scene.spheres, scene.count = 40);
  FOR (s, scene.count)
    scene.spheres[s] =
        (Sphere){minus(scaled(somewhere(s), 4), (Vector){2, 2, -3}),
                 0.2 + 0.3 * noise(s), noise(~s), s % 3 * 0.3};
  scene.light = unit((Vector){1, 2, -1});
}

static void prepare(int t) {
  BLOCK (tile, N * N / 16)
    spawn(t, tile);
}

static const Sphere *intersect(Vector from, Vector way, double *distance) {
  const Sphere *hit = NULL;
  *distance = INFINITY;
  FOR (s, scene.count) {
    const Vector to = minus(scene.spheres[s].centre, from);
    const double along = dot(to, way),
                 inside = along * along - dot(to, to) +
                          scene.spheres[s].radius * scene.spheres[s].radius;
    if (inside < 0)
      continue;
    const double entry = along - sqrt(inside);
    if (entry > 1e-6 && entry < *distance)
      *distance = entry, hit = &scene.spheres[s];
  }
  return hit;
}

static double trace(Vector from, Vector way, int depth) {
  double distance;
  const Sphere *hit = intersect(from, way, &distance);
  if (!hit)
    return 0.1;
  addScaled(&from, way, distance);
  const Vector normal = unit(minus(from, hit->centre));
  const double lit = intersect(from, scene.light, &distance)
                         ? 0
                         : hit->colour * fmax(0, dot(normal, scene.light));
  if (!depth || !hit->shine)
    return lit;
  ++rays;
  addScaled(&way, normal, -2 * dot(way, normal));
  return (1 - hit->shine) * lit + hit->shine * trace(from, way, depth - 1);
}

static void work(int t) {
  TASKS (tile)
    FOR (p, 16) {
      const int y = tile / (N / 4) * 4 + p / 4, x = tile % (N / 4) * 4 + p % 4;
      picture[y][x] =
          255 * trace((Vector){0}, unit((Vector){x - N / 2, y - N / 2, N}), 3);
    }
}

static void outputAsNone(void) {
  FOR (y, N)
    FOR (x, N)
      keep(picture[y][x] + rays);
}

KERNELS({.name = "stolen-tiles",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = outputAsNone})
