// A receiver with a thread for each filter and rings between them. Some stages
// halve the rate, and the last sends a gain back to the first.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Taps = 8, Burst = 128, Slots = 4 };
typedef struct {
  float samples[Slots][Burst];
  Progress written, taken;
} Ring;
static Ring *rings;
static float taps[Taps];
static _Atomic float gain = 1;

static void setUp(void) {
  NEW(rings, T);
  FOR (k, Taps)
    taps[k] = (1 - cosf(2 * M_PI * (k + 0.5f) / Taps)) / Taps;
}

static int rateAfter(int t) { return Burst >> 3 * t / T; }

static void convolve(float *out, float *line, const float *in, int t) {
  const int count = rateAfter(t - 1), skip = count / rateAfter(t);
  memcpy(line + Taps, in, count * sizeof *in);
  FOR (i, count / skip) {
    float sum = 0;
    FOR (k, Taps)
      sum += taps[k] * line[i * skip + k];
    out[i] = sum;
  }
  memmove(line, line + count, Taps * sizeof *line);
}

static void work(int t) {
  float line[Taps + Burst] = {0};
  FOR (burst, N) {
    float *out = rings[t].samples[burst % Slots];
    if (t < T - 1)
      await(&rings[t].taken, burst - Slots + 1);
    if (t == 0) {
      const float level = gain;
      FOR (i, Burst)
        out[i] = level * (noise(burst * Burst + i) - 0.4);
    } else {
      await(&rings[t - 1].written, burst + 1);
      convolve(out, line, rings[t - 1].samples[burst % Slots], t);
      advance(&rings[t - 1].taken);
    }
    if (t == T - 1) {
      float power = 0;
      FOR (i, rateAfter(t))
        power += out[i] * out[i];
      keep(gain = 2 / (1 + sqrtf(power)));
    }
    advance(&rings[t].written);
  }
}

KERNELS({.name = "radio-chain", .setUp = setUp, .work = work})
