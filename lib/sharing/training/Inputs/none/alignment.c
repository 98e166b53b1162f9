// Aligns two sequences by dynamic programming on integers. Tiles on each
// anti-diagonal are divided anew, and the main thread traces the path back.

#include "../kernel.h"
#include "../team.h"

enum { Tile = 12, Gap = 2 };
static int *scores, tiles, width;
static char *first, *second;
static signed char similarity[20][20];
#define SCORE(i, j) scores[(i) * width + (j)]
static void setUp(void) {
  tiles = 8 + N / 8, width = tiles * Tile + 1;
  NEW(scores, width * width), NEW(first, width), NEW(second, width);
  FOR (a, 20)
    FOR (b, 20)
      similarity[a][b] = a == b ? 5 : 3 * noise(a * b) - 3;
  FOR (i, width) {
    first[i] = 20 * noise(i), second[i] = 20 * noise(i % 5 ? i + i / 40 : ~i);
    SCORE(i, 0) = SCORE(0, i) = -Gap * i;
  }
}

static void fillTile(int row, int column) {
  SPAN (i, row * Tile + 1, (row + 1) * Tile + 1)
    SPAN (j, column * Tile + 1, (column + 1) * Tile + 1)
      SCORE(i, j) =
          most(SCORE(i - 1, j - 1) + similarity[(int)first[i]][(int)second[j]],
               most(SCORE(i - 1, j), SCORE(i, j - 1)) - Gap);
}

static void work(int t) {
  FOR (diagonal, 2 * tiles - 1) {
    CHUNK (row, most(0, diagonal - tiles + 1), least(tiles, diagonal + 1))
      fillTile(row, diagonal - row);
    meet();
  }
}

static void output(void) {
  int gaps = 0;
  for (int i = width - 1, j = width - 1; i && j;) {
    if (SCORE(i, j) == SCORE(i - 1, j) - Gap)
      --i, ++gaps;
    else if (SCORE(i, j) == SCORE(i, j - 1) - Gap)
      --j, ++gaps;
    else
      --i, --j;
  }
  keep(gaps);
}

KERNELS({.name = "alignment", .setUp = setUp, .work = work, .finish = output})
