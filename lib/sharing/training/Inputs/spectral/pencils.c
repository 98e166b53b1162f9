// A 3D FFT by pencils on a 2D grid of threads. Each turn of the axes is an
// exchange within a row or a column of that grid, and not among all.

#include "../fourier.h"
#include "../kernel.h"
#include "../team.h"

enum { Side = 16 };
static Complex (*cube[2])[Side][Side], *roots[MostThreads];
#define PENCILS(a, b)                                                          \
  SPAN (a, t / across * Side / (T / across),                                   \
        (t / across + 1) * Side / (T / across))                                \
    SPAN (b, t % across * Side / across, (t % across + 1) * Side / across)
static int across;

static void setUp(void) {
  across = T == 16 ? 4 : 2;
  NEW(cube[0], Side), NEW(cube[1], Side);
}

static void prepare(int t) {
  roots[t] = newRoots(Side);
  PENCILS(a, b) {
    FOR (c, Side)
      cube[0][a][b][c] = polar(6 * noise((a * Side + b) * Side + c));
  }
}

static void turnWithinRow(int t, int direction) {
  PENCILS(a, b) {
    FOR (c, Side)
      cube[1][a][b][c] = cube[0][a][c][b];
    fft(cube[1][a][b], Side, roots[t], direction);
  }
  meet();
}

static void turnWithinColumn(int t, int direction) {
  PENCILS(a, b) {
    FOR (c, Side)
      cube[0][a][b][c] = cube[1][c][b][a];
    fft(cube[0][a][b], Side, roots[t], direction);
  }
}

static void work(int t) {
  FOR (round, N / 16) {
    const int direction = round % 2 ? -1 : 1;
    PENCILS(a, b) { fft(cube[0][a][b], Side, roots[t], direction); }
    meet();
    turnWithinRow(t, direction);
    turnWithinColumn(t, direction);
    double power = 0;
    PENCILS(a, b) {
      FOR (c, Side) {
        Complex *z = &cube[0][a][b][c];
        z->re /= 64, z->im /= 64;
        power += z->re * z->re + z->im * z->im;
      }
    }
    require(fabs(sumAsReduction(t, power) - 4096) < 1e-3);
  }
}

KERNELS({.name = "pencils", .setUp = setUp, .prepare = prepare, .work = work})
