// A loop of each motif, which a second thread runs for 1,000 iterations.

#include <math.h>
#include <pthread.h>

#define LOOP(name, ...) \
  __attribute__((noinline)) void name(int n, double p, double q) { \
    for (int i = 1; i <= n; ++i) { __VA_ARGS__; } }

double a[3][1002], x[1002], y[1002], out[1002];
struct { double x, y; } points[1002];
int counts[1002];

LOOP(stencil, out[i] = a[0][i] + a[2][i] + a[1][i])
LOOP(products, out[i] += p * x[i])
LOOP(rows, out[i] += p * a[0][i], out[i] += q * a[2][i])
LOOP(butterflies, double sum = x[i] + y[i]; y[i] = x[i] - y[i], x[i] = sum)
LOOP(distances, double u = x[i] - p, v = y[i] - q; out[i] = u * u + v * v)
LOOP(forces, double u = x[i] - p, v = y[i] - q; out[i] += u / exp(u * u + v * v))
LOOP(quotients, out[i] = p / x[i])
LOOP(fields, out[i] = points[i].x + points[i].y)
LOOP(integers, counts[i] += i)

void *run(void *unused) {
  stencil(1000, 1, 2), products(1000, 1, 2), rows(1000, 1, 2);
  butterflies(1000, 1, 2), distances(1000, 1, 2), forces(1000, 1, 2);
  quotients(1000, 1, 2), fields(1000, 1, 2), integers(1000, 1, 2);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, run, NULL);
  pthread_join(thread, NULL);
}
