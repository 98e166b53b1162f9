// Denoises an image by a whole-image DCT, which is computed through a complex
// FFT. Rows are claimed one by one, and transposes are done in place.

#include "../fourier.h"
#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

static float image[64][64];
static Complex *roots, shifts[64];
static atomic_int nextRow[8], kept;

static void setUp(void) {
  roots = newRoots(N);
  FOR (k, N)
    shifts[k] = polar(-M_PI * k / (2 * N));
  FOR (i, N)
    FOR (j, N)
      image[i][j] = (i > j) + 0.2 * noise(i * N + j);
}

static int folded(int j) { return j % 2 ? N - 1 - j / 2 : j / 2; }

static void forward(float *row) {
  Complex line[64];
  FOR (j, N)
    line[folded(j)] = (Complex){row[j], 0};
  fft(line, N, roots, 1);
  FOR (k, N)
    row[k] = times(line[k], shifts[k]).re;
}

static void inverse(float *row) {
  Complex line[64];
  FOR (k, N)
    line[k] = times((Complex){row[k], k ? -row[N - k] : 0},
                    (Complex){shifts[k].re, -shifts[k].im});
  fft(line, N, roots, -1);
  FOR (j, N)
    row[j] = line[folded(j)].re / N;
}

static void work(int t) {
  FOR (pass, 8) {
    CLAIM (i, &nextRow[pass], N) {
      if (pass % 4 < 2)
        forward(image[i]);
      else
        inverse(image[i]);
      if (pass % 4 == 1) {
        int count = 0;
        FOR (j, N)
          count += (image[i][j] *= fabsf(image[i][j]) > 2) != 0;
        kept += count;
      }
    }
    meet();
    if (pass % 2 == 0) {
      CYCLIC (i, N)
        FOR (j, i)
          EXCHANGE(image[i][j], image[j][i]);
      meet();
    }
  }
}

static void outputAsNone(void) {
  FOR (i, N)
    FOR (j, N)
      keep(image[i][j] * kept);
}

KERNELS({.name = "cosine-transform",
         .setUp = setUp,
         .work = work,
         .finish = outputAsNone})
