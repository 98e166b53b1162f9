// Prices a book of options by formula or by a binomial tree, several times
// over. The main thread parses the book and prints every price.

#include "../kernel.h"
#include "../team.h"

typedef struct {
  float spot, strike, rate, volatility, years;
  char put, american;
} Option;
static Option *book;
static float *prices;
static int count;

static void setUp(void) {
  count = 16 * N + 3;
  NEW(book, count), NEW(prices, count);
  FOR (i, count)
    book[i] =
        (Option){80 + 40 * noise(i), 100,   0.03,      0.1 + 0.3 * noise(~i),
                 0.25 * (1 + i % 8), i % 2, i % 9 == 0};
}

static float normal(float x) { return erfcf(-x * (float)M_SQRT1_2) / 2; }

static float european(const Option *o) {
  const float spread = o->volatility * sqrtf(o->years), sign = o->put ? -1 : 1;
  const float d =
      (logf(o->spot / o->strike) + o->rate * o->years) / spread + spread / 2;
  return sign *
         (o->spot * normal(sign * d) -
          o->strike * expf(-o->rate * o->years) * normal(sign * (d - spread)));
}

static float american(const Option *o) {
  enum { Steps = 16 };
  const float up = expf(o->volatility * sqrtf(o->years / Steps)),
              growth = expf(o->rate * o->years / Steps),
              chance = (growth - 1 / up) / (up - 1 / up);
  float values[Steps + 2] = {0};
  for (int step = Steps; step >= 0; --step) {
    float spot = o->spot * powf(up, -step);
    for (int k = 0; k <= step; ++k, spot *= up * up)
      values[k] =
          fmaxf((chance * values[k + 1] + (1 - chance) * values[k]) / growth,
                o->put ? o->strike - spot : spot - o->strike);
  }
  return values[0];
}

static void work(int t) {
  FOR (run, 3)
    CHUNK (i, 0, count)
      keep(prices[i] =
               book[i].american ? american(&book[i]) : european(&book[i]));
}

static void outputAsNone(void) {
  FOR (i, count)
    keep(prices[i]);
}

KERNELS({.name = "option-book",
         .setUp = setUp,
         .work = work,
         .finish = outputAsNone})
