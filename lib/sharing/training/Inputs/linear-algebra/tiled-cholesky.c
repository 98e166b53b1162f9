// Cholesky in single precision on tiles that their owners allocate. Flags on
// the tiles take the place of barriers.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Side = 8, MostTiles = 12 };
typedef struct {
  float at[Side][Side];
  Progress done;
} Tile;
static Tile *tiles[MostTiles][MostTiles];
static int count;

static int owner(int i, int j) { return i % 2 + 2 * (j % (T / 2)); }

static void setUp(void) { count = 4 + N / 8; }

static void prepare(int t) {
  FOR (i, count)
    FOR (j, i + 1)
      if (owner(i, j) == t) {
        NEW(tiles[i][j], 1);
        FOR (r, Side)
          FOR (c, Side)
            tiles[i][j]->at[r][c] = noise((i * Side + r) * (j * Side + c)) +
                                    (i == j && r == c ? count * Side : 0);
      }
}

static float dot(const float *a, const float *b, int n) {
  float sum = 0;
  FOR (k, n)
    sum += a[k] * b[k];
  return sum;
}

static Tile *finished(int i, int j) {
  await(&tiles[i][j]->done, 1);
  return tiles[i][j];
}

static void subtractProduct(Tile *to, const Tile *a, const Tile *b) {
  FOR (r, Side)
    FOR (c, Side)
      to->at[r][c] -= dot(a->at[r], b->at[c], Side);
}

static void solve(Tile *tile, const Tile *diagonal) {
  FOR (r, Side)
    FOR (c, tile == diagonal ? r + 1 : Side) {
      const float rest = tile->at[r][c] - dot(tile->at[r], diagonal->at[c], c);
      tile->at[r][c] =
          tile == diagonal && r == c ? sqrtf(rest) : rest / diagonal->at[c][c];
    }
}

static void work(int t) {
  FOR (j, count)
    SPAN (i, j, count)
      if (owner(i, j) == t) {
        FOR (k, j)
          subtractProduct(tiles[i][j], finished(i, k), finished(j, k));
        solve(tiles[i][j], i == j ? tiles[j][j] : finished(j, j));
        advance(&tiles[i][j]->done);
      }
}

static void report(void) {
  keep(tiles[count - 1][count - 1]->at[Side - 1][Side - 1]);
}

KERNELS({.name = "tiled-cholesky",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = report})
