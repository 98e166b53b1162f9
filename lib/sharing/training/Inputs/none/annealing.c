// Places the gates of a circuit by simulated annealing. Threads swap random
// pairs, and read the places of their neighbours without locks.

#include "../graph.h"
#include "../kernel.h"
#include "../random.h"
#include "../team.h"

static Graph wires;
static struct Gate {
  atomic_int place;
  pthread_mutex_t mutex;
} *gates;
static struct {
  double temperature;
  atomic_int accepted;
} schedule;

static void setUp(void) {
  wires = newGraph(16 * N, 6, 0.5);
  NEW(gates, wires.vertices);
  FOR (g, wires.vertices)
    gates[g].place = g * 37 % wires.vertices;
  schedule.temperature = 60;
}

static int costAt(int g, int place) {
  int cost = 0;
  EDGES (e, wires, g) {
    const int other = gates[wires.target[e]].place;
    cost += abs(other / 32 - place / 32) + abs(other % 32 - place % 32);
  }
  return cost;
}

static int trySwap(unsigned *seed) {
  const int a = below(seed, wires.vertices - 1),
            b = a + 1 + below(seed, wires.vertices - a - 1);
  const int here = gates[a].place, there = gates[b].place;
  const int change =
      costAt(a, there) + costAt(b, here) - costAt(a, here) - costAt(b, there);
  if (change > 0 && uniform(seed) > exp(-change / schedule.temperature))
    return 0;
  HOLDING (&gates[a].mutex)
    HOLDING (&gates[b].mutex)
      gates[a].place = atomic_exchange(&gates[b].place, gates[a].place);
  return 1;
}

static void work(int t) {
  unsigned seed = t;
  FOR (level, 10) {
    int accepted = 0;
    BLOCK (move, 12 * N)
      accepted += trySwap(&seed);
    schedule.accepted += accepted;
    meet();
    if (t == 0)
      schedule.temperature /= 1.5;
    meet();
  }
}

static void report(void) {
  long cost = 0;
  FOR (g, wires.vertices)
    cost += costAt(g, gates[g].place);
  keep(cost + schedule.accepted);
}

KERNELS({.name = "annealing", .setUp = setUp, .work = work, .finish = report})
