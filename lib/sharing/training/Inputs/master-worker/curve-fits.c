// Fits a decay to each of many short series, which the main thread has read in.
// Workers claim a series with an atomic counter, and their fits vary in length.

#include "../kernel.h"

enum { Points = 16, MostSeries = 384 };
typedef struct {
  float height, rate, misfit, rounds;
} Fit;

static float series[MostSeries][Points];
static Fit fits[MostSeries];
static atomic_int claimed;

static void setUp(void) {
  FOR (s, 6 * N)
    FOR (p, Points)
      series[s][p] = expf(-0.1f * (1 + s % 4) * p) + 0.05 * noise(s * N + p);
}

static Fit fitTo(const float *values) {
  Fit fit = {values[0], 0.05f, 1, 0};
  while (fit.misfit > 0.02f && ++fit.rounds < 12) {
    float slope = 0;
    fit.misfit = 0;
    FOR (p, Points) {
      const float guess = fit.height * expf(-fit.rate * p);
      slope += (guess - values[p]) * guess * p;
      fit.misfit += fabsf(guess - values[p]) / Points;
    }
    fit.rate += 0.005f * slope;
  }
  return fit;
}

static void work(int t) {
  for (int s; (s = atomic_fetch_add(&claimed, 1)) < 6 * N; sched_yield())
    fits[s] = fitTo(series[s]);
}

static void finish(void) {
  FOR (s, 6 * N)
    sink += fits[s].height * fits[s].rate + fits[s].misfit + fits[s].rounds;
}

KERNELS({.name = "curve-fits", .setUp = setUp, .work = work, .finish = finish})
