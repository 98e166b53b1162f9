// Renders a volume from several angles, skipping empty bricks. Threads take
// tiles from their own counter and then from those of others.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Side = 32, Brick = 4, Bricks = Side / Brick };
static unsigned char voxels[Side][Side][Side], occupied[Bricks][Bricks][Bricks];
static float opacity[256], frame[32][64];
static struct {
  float sine, cosine;
  atomic_int next[MostThreads];
} view;

static void setUp(void) {
  FOR (z, Side)
    FOR (y, Side)
      FOR (x, Side) {
        const int square =
            (x - 16) * (x - 16) + (y - 16) * (y - 16) + (z - 16) * (z - 16);
        if (square < 170)
          voxels[z][y][x] = 200 - square + 40 * noise(x * y + z),
          occupied[z / Brick][y / Brick][x / Brick] = 1;
      }
  FOR (level, 256)
    opacity[level] = 1 - expf(-level / 1200.f);
}

static float cast(float across, int y) {
  float light = 0, clear = 1;
  for (float along = -15; along < 15 && clear > 0.05f; ++along) {
    const float x = 16 + across * view.cosine + along * view.sine,
                z = 16 - across * view.sine + along * view.cosine;
    if (x < 0 || z < 0 || x >= Side - 1 || z >= Side - 1 ||
        !occupied[(int)z / Brick][y / Brick][(int)x / Brick])
      continue;
    const unsigned char *v = &voxels[(int)z][y][(int)x];
    const int level = v[0] + (x - (int)x) * (v[1] - v[0]);
    light += clear * opacity[level] * level, clear *= 1 - opacity[level];
  }
  return light;
}

static void saveAsNone(void) {
  FOR (y, Side)
    FOR (x, N)
      keep(frame[y][x]);
}

static void work(int t) {
  FOR (angle, 3) {
    if (t == 0) {
      view.sine = sinf(0.4f * angle), view.cosine = cosf(0.4f * angle);
      FOR (owner, T)
        view.next[owner] = owner * 64 / T;
    }
    meet();
    FOR (turn, T) {
      const int owner = (t + turn) % T;
      CLAIM (tile, &view.next[owner], (owner + 1) * 64 / T)
        SPAN (y, tile / 8 * 4, tile / 8 * 4 + 4)
          SPAN (x, tile % 8 * N / 8, (tile % 8 + 1) * N / 8)
            frame[y][x] = cast(30.f * x / N - 15, y);
    }
    meet();
    if (t == 0)
      saveAsNone();
  }
}

KERNELS({.name = "volume-rays", .setUp = setUp, .work = work})
