// Frames are encoded by threads in turn, each a few rows behind the frame that
// it refers to. A source feeds them all, and a muxer drains them.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Width = 48, Bands = 4, Height = 8 * Bands };
typedef struct {
  unsigned char raw[Height][Width], decoded[Height][Width];
  signed char codes[Height * Width / 4];
  Progress captured, bands;
} Frame;
static Frame *frames;
static int count;

static void setUp(void) {
  count = N / 2 + 12;
  NEW(frames, count);
}

static int difference(const Frame *f, const Frame *reference, int y, int x,
                      int shift) {
  int sum = 0;
  FOR (i, 8)
    FOR (j, 8)
      sum +=
          abs(f->raw[y + i][x + j] - reference->decoded[y + i][x + j + shift]);
  return sum;
}

static void encodeBlock(Frame *f, const Frame *reference, int y, int x) {
  int best = 0, lowest = 1 << 30;
  if (reference)
    SPAN (shift, most(-2, -x), least(3, Width - 7 - x)) {
      const int cost = difference(f, reference, y, x, shift);
      if (cost < lowest)
        lowest = cost, best = shift;
    }
  SPAN (i, y, y + 8)
    SPAN (j, x, x + 8) {
      const int guess = reference ? reference->decoded[i][j + best] : 128,
                code = (f->raw[i][j] - guess) / 8;
      f->decoded[i][j] = guess + 8 * code,
      f->codes[i / 2 * Width / 2 + j / 2] += code;
    }
}

static void work(int t) {
  FOR (n, count) {
    Frame *f = &frames[n], *reference = n % 10 ? f - 1 : NULL;
    if (t == 0) {
      FOR (i, Height)
        FOR (j, Width)
          f->raw[i][j] = 255 * noise(i / 2 * 99 + (j + n) / 3);
      advance(&f->captured);
    } else if (t == T - 1) {
      int bits = 0;
      await(&f->bands, Bands);
      FOR (k, Height * Width / 4)
        bits += 1 + 2 * abs(f->codes[k]);
      keep(bits);
    } else if (n % (T - 2) == t - 1) {
      await(&f->captured, 1);
      FOR (band, Bands) {
        if (reference)
          await(&reference->bands, band + 1);
        FOR (block, Width / 8)
          encodeBlock(f, reference, 8 * band, 8 * block);
        advance(&f->bands);
      }
    }
  }
}

KERNELS({.name = "frame-encoder", .setUp = setUp, .work = work})
