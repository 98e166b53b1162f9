// Simulates a wave on a grid, and then the same threads become a pipeline that
// quantizes, packs and writes its snapshots.

#include "../bytes.h"
#include "../channel.h"
#include "../kernel.h"
#include "../team.h"

enum { Steps = 24, Width = 48 };
typedef struct {
  int length;
  Byte levels[4 * Width], packed[4 * Width];
} Strip;
static float height[Steps + 2][66][Width];
static Channel quantized, packed;

static void setUp(void) {
  openChannel(&quantized, 8, 1), openChannel(&packed, 8, T - 2);
}

static void prepare(int t) {
  BLOCK (i, N)
    FOR (j, Width)
      height[0][i + 1][j] = height[1][i + 1][j] =
          sinf(0.2f * i) * sinf(0.3f * j);
}

static void simulateAsStructuredGrid(int t) {
  SPAN (step, 1, Steps + 1) {
    float(*now)[Width] = height[step];
    CHUNK (i, 1, N + 1)
      SPAN (j, 1, Width - 1)
        height[step + 1][i][j] = now[i][j] - height[step - 1][i][j] +
                                 0.25f * (now[i - 1][j] + now[i + 1][j] +
                                          now[i][j - 1] + now[i][j + 1]);
    meet();
  }
}

// Only the first stage reads the grid, from all its owners.
static Strip *quantizeAsNone(int step, int row) {
  Strip *strip;
  NEW(strip, 1);
  FOR (i, 4)
    FOR (j, Width)
      strip->levels[i * Width + j] = 64 + 8 * height[step][row + i][j];
  return strip;
}

static void saveAsPipeline(int t) {
  Strip *strip;
  if (t == 0) {
    for (int step = 2; step <= Steps; step += 3)
      FOR (band, N / 4)
        post(&quantized, quantizeAsNone(step, 1 + 4 * band));
    leave(&quantized);
  } else if (t < T - 1) {
    RECEIVE (strip, &quantized) {
      strip->length = packMatches(strip->packed, strip->levels, 4 * Width, 0);
      post(&packed, strip);
    }
    leave(&packed);
  } else {
    RECEIVE (strip, &packed)
      keep(hashBytes(0, strip->packed, strip->length)), free(strip);
  }
}

static void work(int t) {
  simulateAsStructuredGrid(t);
  saveAsPipeline(t);
}

KERNELS({.name = "simulate-and-save",
         .setUp = setUp,
         .prepare = prepare,
         .work = work})
