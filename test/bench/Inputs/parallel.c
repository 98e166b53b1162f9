// parallel NAME: one of five kernels, on four threads.

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { Threads = 4, Side = 1024, Order = 512, Bodies = 2048, Cells = 1 << 20 };

static double a[Cells], b[Cells], c[Cells];
static unsigned keys[Cells], sorted[Cells];
static pthread_barrier_t barrier;

#define FOR(i, n) for (int i = 0; i < (n); ++i)
#define MINE(i, n)                                                             \
  for (int i = t * (n) / Threads; i < (t + 1) * (n) / Threads; ++i)
#define MEET pthread_barrier_wait(&barrier)

static void stencil(int t) {
  FOR (step, 200) {
    const double *from = step % 2 ? b : a;
    double *to = step % 2 ? a : b;
    MINE (i, Side - 2)
      FOR (j, Side - 2) {
        const int at = (i + 1) * Side + j + 1;
        to[at] =
            (from[at - Side] + from[at + Side] + from[at - 1] + from[at + 1]) /
            4;
      }
    MEET;
  }
}

static void product(int t) {
  FOR (round, 3)
    MINE (i, Order)
      FOR (k, Order)
        FOR (j, Order)
          c[i * Order + j] += a[i * Order + k] * b[k * Order + j];
}

// Every value changes threads in every round.
static void scatter(int t) {
  FOR (round, 20) {
    const unsigned *from = round % 2 ? sorted : keys;
    unsigned *to = round % 2 ? keys : sorted;
    MINE (i, Cells)
      to[i * 2654435761u % Cells] = from[i] + 1;
    MEET;
  }
}

static void gravity(int t) {
  FOR (step, 10) {
    MINE (i, Bodies) {
      double fx = 0, fy = 0;
      FOR (j, Bodies) {
        const double dx = a[j] - a[i], dy = b[j] - b[i],
                     r2 = dx * dx + dy * dy + 1;
        const double pull = 1 / (r2 * sqrt(r2));
        fx += dx * pull, fy += dy * pull;
      }
      c[2 * i] = fx, c[2 * i + 1] = fy;
    }
    MEET;
    MINE (i, Bodies)
      a[i] += c[2 * i], b[i] += c[2 * i + 1];
    MEET;
  }
}

static void histogram(int t) {
  FOR (round, 150) {
    unsigned *bins = sorted + t * 1024;
    MINE (i, Cells)
      ++bins[(keys[i] >> round % 16) % 1024];
    MEET;
    if (t == 0)
      FOR (bin, Threads * 1024)
        c[bin % 1024] += sorted[bin];
    MEET;
  }
}

static void (*kernel)(int);

static void *member(void *argument) {
  const int t = (long)argument;
  MINE (i, Cells)
    a[i] = i % 97, b[i] = i % 89, keys[i] = i * 2246822519u;
  MEET;
  kernel(t);
  return NULL;
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(int);
  } kernels[] = {{"stencil", stencil},
                 {"product", product},
                 {"scatter", scatter},
                 {"gravity", gravity},
                 {"histogram", histogram}};
  FOR (i, 5)
    if (argc == 2 && !strcmp(argv[1], kernels[i].name))
      kernel = kernels[i].run;
  if (!kernel)
    return 2;
  pthread_t threads[Threads];
  pthread_barrier_init(&barrier, NULL, Threads);
  FOR (t, Threads)
    pthread_create(&threads[t], NULL, member, (void *)(long)t);
  FOR (t, Threads)
    pthread_join(threads[t], NULL);
  printf("%g %u\n", a[Side + 1] + c[1], keys[1]);
}
