// A discrete-event simulation of packets among routers, in conservative windows
// of time. Events go into sorted lists under the receiver's lock.

#include "../graph.h"
#include "../kernel.h"
#include "../random.h"
#include "../team.h"

typedef struct Event {
  double time, born;
  int hops;
  struct Event *next;
} Event;
typedef struct {
  pthread_mutex_t mutex;
  Event *pending;
  double busyUntil, delays;
  unsigned seed;
} Router;
static Graph links;
static Router *routers;

static void setUp(void) {
  links = newGraph(2 * N, 4, 0.6);
  NEW(routers, links.vertices);
}

static void schedule(Router *router, Event *event) {
  HOLDING (&router->mutex) {
    Event **link = &router->pending;
    while (*link && (*link)->time < event->time)
      link = &(*link)->next;
    event->next = *link, *link = event;
  }
}

static void prepare(int t) {
  BLOCK (r, links.vertices) {
    routers[r].seed = r;
    FOR (k, 4) {
      Event *event;
      NEW(event, 1)->time = 2 * uniform(&routers[r].seed);
      schedule(&routers[r], event);
    }
  }
}

static Event *nextBefore(Router *router, double horizon) {
  Event *event = NULL;
  HOLDING (&router->mutex)
    if (router->pending && router->pending->time < horizon)
      event = router->pending, router->pending = event->next;
  return event;
}

static void forward(int r, Event *event) {
  Router *router = &routers[r];
  const int e = links.first[r] +
                below(&router->seed, links.first[r + 1] - links.first[r]);
  router->busyUntil =
      fmax(router->busyUntil, event->time) - 0.1 * log(uniform(&router->seed));
  if (++event->hops % 5 == 0)
    router->delays += event->time - event->born, event->born = event->time;
  event->time = router->busyUntil + 1 + 0.1 * links.weight[e];
  schedule(&routers[links.target[e]], event);
}

static void work(int t) {
  FOR (window, 24) {
    BLOCK (r, links.vertices)
      for (Event *event; (event = nextBefore(&routers[r], window + 1));)
        forward(r, event);
    meet();
  }
}

static void reportAsReduction(void) {
  double delays = 0;
  FOR (r, links.vertices)
    delays += routers[r].delays;
  keep(delays);
}

KERNELS({.name = "event-network",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = reportAsReduction})
