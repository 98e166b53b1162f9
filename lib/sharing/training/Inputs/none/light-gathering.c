// Light bounces between patches that split where links are too strong. Patches
// are stolen tasks that gather along irregular lists of links.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"
#include "../vector.h"

enum { MostLinks = 48 };
typedef struct Patch {
  Vector centre;
  double area, emitted, light[2];
  struct Patch *halves;
  int links;
  struct {
    struct Patch *source;
    float factor;
  } link[MostLinks];
} Patch;
static Patch *walls;
static int count;
static struct {
  double energy;
  int splits;
} totals;

static void setUp(void) {
  NEW(walls, count = N + 10);
  FOR (w, count)
    walls[w] = (Patch){somewhere(w), 0.02 + 0.1 * noise(~w), w % 9 == 0};
}

static void split(Patch *p) {
  HOLDING (&lock)
    if (!p->halves) {
      NEW(p->halves, 2), ++totals.splits;
      FOR (h, 2)
        p->halves[h].centre = p->centre,
        p->halves[h].centre.x += (h - 0.5) * sqrt(p->area) / 2,
        p->halves[h].area = p->area / 2;
    }
}

static void refine(Patch *p, Patch *source, int depth) {
  const Vector apart = minus(p->centre, source->centre);
  const double factor =
      source->area / (M_PI * dot(apart, apart) + source->area);
  if (factor > 0.08 && depth < 3) {
    split(depth % 2 ? p : source);
    FOR (h, 2)
      depth % 2 ? refine(&p->halves[h], source, depth + 1)
                : refine(p, &source->halves[h], depth + 1);
  } else if (p->links < MostLinks) {
    p->link[p->links].source = source, p->link[p->links++].factor = factor;
  }
}

// Pushes light down to the leaves, and pulls their mean back up.
static double gather(Patch *p, double above, int turn) {
  FOR (k, p->links)
    above += 0.5 * p->link[k].factor * p->link[k].source->light[turn];
  return p->light[!turn] = p->halves ? (gather(p->halves, above, turn) +
                                        gather(p->halves + 1, above, turn)) /
                                           2
                                     : above;
}

static void work(int t) {
  FOR (round, 6) {
    BLOCK (w, count)
      spawn(t, w);
    meet();
    TASKS (w) {
      if (round == 0) {
        FOR (other, count)
          if (other != w && noise((w + 1) * (other + 1)) < 0.25)
            refine(&walls[w], &walls[other], 0);
      } else {
        const double light = gather(&walls[w], walls[w].emitted, round % 2);
        HOLDING (&lock)
          totals.energy += light * walls[w].area;
      }
    }
    meet();
  }
}

static void report(void) { keep(totals.energy / (1 + totals.splits)); }

KERNELS(
    {.name = "light-gathering", .setUp = setUp, .work = work, .finish = report})
