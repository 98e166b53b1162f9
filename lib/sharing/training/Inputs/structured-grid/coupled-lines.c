// Implicit steps for three coupled fields in a cube. Most of the arithmetic is
// in small matrices within a cell, and the solve across the planes has another
// partition than the rest, so every thread reads from every other.

#include "../kernel.h"

enum { Most = 18, Fields = 3 };
typedef double Cell[Fields], Block[Fields][Fields];
static Cell state[Most][Most][Most], change[Most][Most][Most];
static int side;

static void setUp(void) { side = N / 8 + 10; }

static void prepare(int t) {
  BLOCK (z, side)
    FOR (y, side)
      FOR (x, side)
        FOR (m, Fields)
          state[z][y][x][m] = 1 + noise(((z * N + y) * N + x) * Fields + m);
}

__attribute__((noinline)) static void couple(const Cell cell, Block block) {
  const double inverse = 1 / cell[0];
  FOR (a, Fields)
    FOR (b, Fields)
      block[a][b] = 0.02 * (a + 1) * cell[b] * inverse - 0.01 * cell[a];
}

__attribute__((noinline)) static void eliminate(Block block, const Cell from,
                                                Cell to) {
  FOR (a, Fields)
    FOR (b, Fields)
      to[a] -= block[a][b] * from[b];
}

static void solve(const Cell *cells, Cell *line, int stride) {
  Block blocks[Most];
  FOR (i, side)
    couple(cells[i * stride], blocks[i]);
  for (int i = 1; i < side; ++i)
    eliminate(blocks[i], line[(i - 1) * stride], line[i * stride]);
  for (int i = side - 2; i >= 0; --i)
    eliminate(blocks[i], line[(i + 1) * stride], line[i * stride]);
}

static void work(int t) {
  FOR (step, 3) {
    BLOCK (z, side - 2)
      FOR (y, side - 2)
        FOR (x, side - 2)
          FOR (m, Fields)
            change[z + 1][y + 1][x + 1][m] =
                0.05 * (state[z][y + 1][x + 1][m] + state[z + 2][y + 1][x + 1][m] +
                        state[z + 1][y][x + 1][m] + state[z + 1][y + 2][x + 1][m] +
                        state[z + 1][y + 1][x][m] + state[z + 1][y + 1][x + 2][m]) -
                0.3 * state[z + 1][y + 1][x + 1][m];
    meet();
    BLOCK (z, side) {
      FOR (y, side)
        solve(&state[z][y][0], &change[z][y][0], 1);
      FOR (x, side)
        solve(&state[z][0][x], &change[z][0][x], Most);
    }
    meet();
    BLOCK (y, side)
      FOR (x, side)
        solve(&state[0][y][x], &change[0][y][x], Most * Most);
    meet();
    BLOCK (z, side)
      FOR (y, side)
        FOR (x, side)
          FOR (m, Fields)
            state[z][y][x][m] += 0.1 * change[z][y][x][m];
    meet();
  }
  sink = state[1][1][1][0];
}

KERNELS({.name = "coupled-lines", .setUp = setUp, .prepare = prepare, .work = work})
