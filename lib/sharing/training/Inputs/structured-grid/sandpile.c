// Grains topple onto the four neighbours of a cell. All of it is in integers,
// so only the halos show that this is a grid.

#include "../kernel.h"

enum { Most = 130 };
static int piles[2][Most][Most];

static void prepare(int t) {
  BLOCK (y, 2 * N)
    FOR (x, 2 * N)
      piles[0][y + 1][x + 1] = 9 * noise(y * Most + x);
}

static void work(int t) {
  FOR (step, 12) {
    int(*old)[Most] = piles[step % 2], (*new)[Most] = piles[1 - step % 2];
    BLOCK (row, 2 * N)
      for (int y = row + 1, x = 1; x <= 2 * N; ++x)
        new[y][x] = old[y][x] % 4 + old[y - 1][x] / 4 + old[y + 1][x] / 4 +
                    old[y][x - 1] / 4 + old[y][x + 1] / 4;
    meet();
  }
  sink = piles[0][1 + t * 2 * N / T][1];
}

KERNELS({.name = "sandpile", .prepare = prepare, .work = work})
