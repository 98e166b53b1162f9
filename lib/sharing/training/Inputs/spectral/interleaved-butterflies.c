// One FFT in place on interleaved floats. Each stage's butterflies are divided
// evenly, so partners change, and the main thread looks for the peak.

#include "../kernel.h"
#include "../team.h"

static float *samples, *sorted, *table;
static int length, bits;

static void setUp(void) {
  length = 64 * N, bits = __builtin_ctz(length);
  NEW(samples, 2 * length), NEW(sorted, 2 * length), NEW(table, length);
}

static void prepare(int t) {
  BLOCK (i, length)
    samples[2 * i] = sinf(0.3f * i) + noise(i) - 0.5, samples[2 * i + 1] = 0;
  BLOCK (k, length / 2)
    table[2 * k] = cos(2 * M_PI * k / length),
              table[2 * k + 1] = -sin(2 * M_PI * k / length);
}

static void butterfly(float *a, float *b, const float *root) {
  const float re = a[0] - b[0], im = a[1] - b[1];
  a[0] += b[0], a[1] += b[1];
  b[0] = re * root[0] - im * root[1], b[1] = re * root[1] + im * root[0];
}

static int reversed(int i) {
  int result = 0;
  FOR (bit, bits)
    result = result << 1 | (i >> bit & 1);
  return result;
}

static void work(int t) {
  for (int half = length / 2; half; half /= 2) {
    BLOCK (pair, length / 2) {
      const int k = pair & (half - 1), i = 2 * (pair - k) + k;
      butterfly(samples + 2 * i, samples + 2 * (i + half),
                table + k * (length / half));
    }
    meet();
  }
  BLOCK (i, length) {
    const int from = reversed(i);
    sorted[2 * i] = samples[2 * from],
               sorted[2 * i + 1] = samples[2 * from + 1];
  }
}

static void reportAsReduction(void) {
  float peak = 0;
  FOR (i, length / 2)
    peak = fmaxf(peak, hypotf(sorted[2 * i], sorted[2 * i + 1]));
  require(peak > length / 4);
}

KERNELS({.name = "interleaved-butterflies",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = reportAsReduction})
