// Values contracts by simulating paths of interest rates. Each has its own
// record, inputs and results side by side, and all read one curve.

#include "../kernel.h"
#include "../random.h"
#include "../team.h"

enum { Periods = 12 };
typedef struct {
  double strike, *forwards, mean, error;
  int maturity;
  unsigned seed;
} Contract;
static Contract *contracts;
static struct {
  int count, trials;
  double factors[2][Periods];
} market;

static void setUp(void) {
  market.count = N / 2 + 5, market.trials = 24;
  NEW(contracts, market.count);
  FOR (p, Periods)
    market.factors[0][p] = 0.01, market.factors[1][p] = 0.008 * exp(-0.2 * p);
}

static void prepare(int t) {
  BLOCK (c, market.count) {
    contracts[c] = (Contract){
        .strike = 0.03 + 0.02 * noise(c), .maturity = 3 + c % 8, .seed = c};
    NEW(contracts[c].forwards, Periods);
    FOR (p, Periods)
      contracts[c].forwards[p] = 0.03 + 0.001 * p;
  }
}

static double simulate(Contract *c) {
  double *curve = malloc(Periods * sizeof *curve), interest = 0;
  memcpy(curve, c->forwards, Periods * sizeof *curve);
  FOR (step, c->maturity) {
    const double level = gaussian(&c->seed), slope = gaussian(&c->seed);
    interest += curve[step];
    SPAN (p, step + 1, Periods)
      curve[p] += level * market.factors[0][p - step] +
                  slope * market.factors[1][p - step];
  }
  const double payoff =
      exp(-interest) * fmax(0, curve[c->maturity] - c->strike);
  free(curve);
  return payoff;
}

static void work(int t) {
  BLOCK (c, market.count) {
    double sum = 0, squares = 0;
    FOR (trial, market.trials) {
      const double payoff = simulate(&contracts[c]);
      sum += payoff, squares += payoff * payoff;
    }
    contracts[c].mean = sum / market.trials,
    contracts[c].error =
        sqrt(fabs(squares - sum * contracts[c].mean)) / market.trials;
  }
}

static void outputAsNone(void) {
  FOR (c, market.count)
    keep(contracts[c].mean + contracts[c].error);
}

KERNELS({.name = "rate-paths",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = outputAsNone})
