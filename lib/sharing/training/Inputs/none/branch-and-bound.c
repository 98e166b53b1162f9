// The shortest tour of a few cities. Partial tours wait in one heap, best
// first, and all threads prune by the best tour so far.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { MostCities = 10, HeapRoom = 1024 };
typedef struct {
  int length, visited, depth;
  char path[MostCities];
} Tour;
static int cities, distance[MostCities][MostCities], cheapest[MostCities],
    waiting;
static Tour heap[HeapRoom], best;
static atomic_int bound = 1 << 30;

static void push(Tour tour) {
  int k = ++waiting;
  for (; k > 1 && heap[k / 2].length > tour.length; k /= 2)
    heap[k] = heap[k / 2];
  heap[k] = tour;
}

static Tour pop(void) {
  const Tour top = heap[1], last = heap[waiting--];
  int k = 1;
  for (int child; (child = 2 * k) <= waiting; k = child) {
    child += child < waiting && heap[child + 1].length < heap[child].length;
    if (last.length <= heap[child].length)
      break;
    heap[k] = heap[child];
  }
  heap[k] = last;
  return top;
}

static void setUp(void) {
  cities = 8 + N / 32;
  FOR (a, cities) {
    cheapest[a] = 1 << 20;
    FOR (b, cities)
      if (a != b)
        cheapest[a] = least(
            cheapest[a], distance[a][b] = 1000 * hypot(noise(a) - noise(b),
                                                       noise(~a) - noise(~b)));
  }
  push((Tour){0, 1, 1}), spawn(0, 0);
}

static void extend(int t, const Tour *tour) {
  const int here = tour->path[tour->depth - 1];
  int estimate = tour->length;
  FOR (c, cities)
    estimate += tour->visited >> c & 1 ? 0 : cheapest[c];
  if (estimate >= bound)
    return;
  if (tour->depth == cities)
    HOLDING (&lock)
      if (tour->length + distance[here][0] < bound)
        best = *tour, bound = tour->length + distance[here][0];
  FOR (c, cities)
    if (!(tour->visited >> c & 1)) {
      Tour next = *tour;
      next.length += distance[here][c], next.visited |= 1 << c,
          next.path[next.depth++] = c;
      if (next.depth > 4) {
        extend(t, &next);
        continue;
      }
      HOLDING (&lock)
        push(next);
      spawn(t, 0);
    }
}

// A task is only a ticket for the best tour in the heap.
static void work(int t) {
  TASKS (ticket) {
    Tour tour = {0};
    HOLDING (&lock)
      tour = pop();
    extend(t, &tour);
  }
}

static void report(void) { require(best.depth == cities); }

KERNELS({.name = "branch-and-bound",
         .setUp = setUp,
         .work = work,
         .finish = report})
