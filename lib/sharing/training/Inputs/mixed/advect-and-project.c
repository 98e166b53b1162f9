// A flow solver that moves a field by finite differences, and then solves for
// its stream function by FFT. The two phases take turns.

#include "../fourier.h"
#include "../kernel.h"
#include "../team.h"

static double vorticity[2][64][64], stream[64][64];
static Complex rows[64][64], columns[64][64], *roots;
#define WRAP(i) ((i) & (N - 1))
static void setUp(void) { roots = newRoots(N); }

static void prepare(int t) {
  BLOCK (i, N)
    FOR (j, N)
      vorticity[0][i][j] = noise(i * N + j) - 0.5;
}

static void advectAsStructuredGrid(int t) {
  FOR (step, 12) {
    double(*w)[64] = vorticity[step % 2];
    BLOCK (i, N)
      FOR (j, N) {
        const int up = WRAP(i - 1), down = WRAP(i + 1), left = WRAP(j - 1),
                  right = WRAP(j + 1);
        const double carried =
            (stream[down][j] - stream[up][j]) * (w[i][right] - w[i][left]) -
            (stream[i][right] - stream[i][left]) * (w[down][j] - w[up][j]);
        vorticity[!(step % 2)][i][j] =
            0.8 * w[i][j] +
            0.05 * (w[up][j] + w[down][j] + w[i][left] + w[i][right]) +
            0.02 * carried;
      }
    meet();
  }
}

static void solveAsSpectral(int t) {
  BLOCK (i, N) {
    FOR (j, N)
      rows[i][j] = (Complex){vorticity[0][i][j], 0};
    fft(rows[i], N, roots, 1);
  }
  meet();
  BLOCK (j, N) {
    FOR (i, N)
      columns[j][i] = rows[i][j];
    fft(columns[j], N, roots, 1);
    FOR (i, N) {
      const int p = least(i, N - i), q = least(j, N - j);
      columns[j][i] = times(
          columns[j][i], (Complex){p + q ? 1. / (40 * (p * p + q * q)) : 0, 0});
    }
    fft(columns[j], N, roots, -1);
  }
  meet();
  BLOCK (i, N) {
    FOR (j, N)
      rows[i][j] = columns[j][i];
    fft(rows[i], N, roots, -1);
    FOR (j, N)
      stream[i][j] = rows[i][j].re;
  }
  meet();
}

static void work(int t) {
  FOR (round, 2)
    solveAsSpectral(t), advectAsStructuredGrid(t);
  keep(vorticity[0][t][t]);
}

KERNELS({.name = "advect-and-project",
         .setUp = setUp,
         .prepare = prepare,
         .work = work})
