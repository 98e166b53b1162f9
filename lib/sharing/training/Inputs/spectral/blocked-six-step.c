// A long FFT and its inverse as a padded square, with blocked and staggered
// transposes. The main thread makes the tables and checks the round trip.

#include "../fourier.h"
#include "../kernel.h"
#include "../team.h"

enum { Pad = 2, Tile = 4 };
static Complex *data, *scratch, *twiddles, *roots;
#define AT(i, j) ((i) * (N + Pad) + (j))
static void setUp(void) {
  NEW(data, AT(N, 0)), NEW(scratch, AT(N, 0)), NEW(twiddles, AT(N, 0));
  roots = newRoots(N);
  FOR (i, N)
    FOR (j, N)
      twiddles[AT(i, j)] = polar(-2 * M_PI * i * j / (N * N));
}

static void prepare(int t) {
  BLOCK (i, N)
    FOR (j, N)
      data[AT(i, j)] = (Complex){noise(i * N + j), 0};
}

static void transpose(int t, Complex *to, const Complex *from) {
  meet();
  FOR (turn, N / Tile) {
    const int first = (turn + t * N / T / Tile) * Tile % N;
    BLOCK (i, N)
      SPAN (j, first, first + Tile)
        to[AT(i, j)] = from[AT(j, i)];
  }
}

static void transform(int t, Complex *in, Complex *out, int direction) {
  transpose(t, out, in);
  BLOCK (i, N) {
    fft(out + AT(i, 0), N, roots, direction);
    FOR (j, N)
      out[AT(i, j)] =
          times(out[AT(i, j)], (Complex){twiddles[AT(i, j)].re,
                                         direction * twiddles[AT(i, j)].im});
  }
  transpose(t, in, out);
  BLOCK (i, N)
    fft(in + AT(i, 0), N, roots, direction);
  transpose(t, out, in);
}

static void work(int t) {
  transform(t, data, scratch, 1);
  transform(t, scratch, data, -1);
}

static void checkAsNone(void) {
  FOR (i, N)
    FOR (j, N)
      require(fabs(data[AT(i, j)].re / (N * N) - noise(i * N + j)) < 1e-9);
}

KERNELS({.name = "blocked-six-step",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = checkAsNone})
