// Diffusion in a box by a 3D FFT. Lines are copied to scratch for Stockham
// passes, there is no transpose as such, and each step ends in a checksum.

#include "../fourier.h"
#include "../kernel.h"
#include "../team.h"

enum { Side = 16, MostDepth = 32 };
static Complex spectrum[MostDepth][Side][Side], field[MostDepth][Side][Side],
    *roots;
static double decay[MostDepth][Side][Side];
static int depth;

static void setUp(void) { depth = N / 2, roots = newRoots(MostDepth); }

static void prepare(int t) {
  CHUNK (k, 0, depth)
    FOR (j, Side)
      FOR (i, Side) {
        spectrum[k][j][i] = (Complex){noise((k * Side + j) * Side + i), 0};
        decay[k][j][i] = exp(-1e-3 * (k * k + j * j + i * i));
      }
}

static void stockham(Complex *out, const Complex *in, int n, int stride,
                     int direction) {
  Complex buffers[2][MostDepth], *x = buffers[0], *y = buffers[1];
  FOR (i, n)
    x[i] = in[i * stride];
  for (int half = n / 2, run = 1; half; half /= 2, run *= 2) {
    FOR (p, half) {
      Complex root = roots[p * (MostDepth / 2 / half)];
      root.im *= direction;
      FOR (q, run) {
        const Complex a = x[q + run * p], b = x[q + run * (p + half)];
        y[q + run * 2 * p] = (Complex){a.re + b.re, a.im + b.im};
        y[q + run * (2 * p + 1)] =
            times(root, (Complex){a.re - b.re, a.im - b.im});
      }
    }
    EXCHANGE(x, y);
  }
  FOR (i, n)
    out[i * stride] = x[i];
}

static void transform(int t, Complex out[][Side][Side],
                      Complex in[][Side][Side], int direction) {
  CHUNK (k, 0, depth) {
    FOR (j, Side)
      stockham(out[k][j], in[k][j], Side, 1, direction);
    FOR (i, Side)
      stockham(&out[k][0][i], &out[k][0][i], Side, Side, direction);
  }
  meet();
  CHUNK (j, 0, Side)
    FOR (i, Side)
      stockham(&out[0][j][i], &out[0][j][i], depth, Side * Side, direction);
  meet();
}

static double checksumAsReduction(int t) {
  double sum = 0;
  CYCLIC (n, 100)
    sum += field[7 * n % depth][n / 7][n % Side].re;
  return lockedSumAsReduction(t, sum);
}

static void work(int t) {
  transform(t, spectrum, spectrum, 1);
  FOR (step, 3) {
    CHUNK (k, 0, depth)
      FOR (j, Side)
        FOR (i, Side)
          spectrum[k][j][i].re *= decay[k][j][i],
              spectrum[k][j][i].im *= decay[k][j][i];
    transform(t, field, spectrum, -1);
    keep(checksumAsReduction(t));
  }
}

KERNELS({.name = "stockham-planes",
         .setUp = setUp,
         .prepare = prepare,
         .work = work})
