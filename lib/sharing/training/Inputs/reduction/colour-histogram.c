// Histograms of three colours, counted privately from rows claimed in turn. The
// main thread merges them after the team has ended.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

typedef struct {
  int red[256], green[256], blue[256], rows;
} Counts;
static Counts *counts[MostThreads];
static struct {
  int width, height;
  unsigned char *pixels;
} picture;
static atomic_int nextRow;

static void setUp(void) {
  picture.width = N, picture.height = 2 * N;
  NEW(picture.pixels, 3 * picture.width * picture.height);
  FOR (i, 3 * picture.width * picture.height)
    picture.pixels[i] = 128 * (noise(i) + noise(i / 3));
}

static void prepare(int t) { NEW(counts[t], 1); }

static void countRow(Counts *own, const unsigned char *pixel) {
  FOR (x, picture.width)
    ++own->red[pixel[3 * x]], ++own->green[pixel[3 * x + 1]],
        ++own->blue[pixel[3 * x + 2]];
  ++own->rows;
}

static void work(int t) {
  CLAIM (row, &nextRow, picture.height)
    countRow(counts[t], picture.pixels + 3 * row * picture.width);
}

static void report(void) {
  Counts all = {0};
  FOR (t, T) {
    FOR (level, 256)
      all.red[level] += counts[t]->red[level],
          all.green[level] += counts[t]->green[level],
          all.blue[level] += counts[t]->blue[level];
    all.rows += counts[t]->rows;
    free(counts[t]);
  }
  require(all.rows == picture.height);
  FOR (level, 256)
    keep(all.red[level] + all.green[level] + all.blue[level]);
}

KERNELS({.name = "colour-histogram",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = report})
