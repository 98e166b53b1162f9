// Wiener deconvolution of a few frames by 2D FFTs. Thread 0 loads and stores
// each frame, and columns are dealt in groups of two.

#include "../fourier.h"
#include "../kernel.h"
#include "../team.h"

static Complex frame[64][64], blur[64][64], *roots;
static unsigned char pixels[64][64];

static void setUp(void) {
  roots = newRoots(N);
  FOR (i, 3)
    FOR (j, 3)
      blur[i][j].re = 1. / 9;
}

static void transformRows(int t, Complex image[][64], int direction) {
  BLOCK (i, N)
    fft(image[i], N, roots, direction);
}

static void transformColumns(int t, Complex image[][64], int filtering) {
  Complex line[64];
  meet();
  CYCLIC (group, N / 2)
    SPAN (j, 2 * group, 2 * group + 2) {
      FOR (i, N)
        line[i] = image[i][j];
      fft(line, N, roots, 1);
      if (filtering) {
        FOR (i, N) {
          const Complex h = blur[i][j];
          const double gain = 1 / ((h.re * h.re + h.im * h.im + 0.01) * N * N);
          line[i] = times(line[i], (Complex){gain * h.re, -gain * h.im});
        }
        fft(line, N, roots, -1);
      }
      FOR (i, N)
        image[i][j] = line[i];
    }
  meet();
}

static void storeAsNone(void) {
  FOR (i, N)
    FOR (j, N)
      sink += pixels[i][j];
}

static void work(int t) {
  transformRows(t, blur, 1);
  transformColumns(t, blur, 0);
  FOR (number, 3) {
    if (t == 0)
      FOR (i, N)
        FOR (j, N)
          pixels[i][j] = 255 * noise(number + i / 4 * N + j / 4);
    meet();
    BLOCK (i, N)
      FOR (j, N)
        frame[i][j] = (Complex){pixels[i][j], 0};
    transformRows(t, frame, 1);
    transformColumns(t, frame, 1);
    transformRows(t, frame, -1);
    BLOCK (i, N)
      FOR (j, N)
        pixels[i][j] = fmin(255, fmax(0, frame[i][j].re));
    meet();
    if (t == 0)
      storeAsNone();
  }
}

KERNELS({.name = "deblurring", .setUp = setUp, .work = work})
