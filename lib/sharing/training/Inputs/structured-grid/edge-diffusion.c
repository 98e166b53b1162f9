// Smooths an image but not its edges. Neighbours are found through tables,
// thread 0 measures a corner at each step, and the image is written out.

#include "../kernel.h"
#include "../team.h"

static float *image, *conductance, contrast;
static int *north, *south, rows, columns;

static void setUp(void) {
  rows = 3 * N / 2, columns = N;
  NEW(image, rows * columns), NEW(conductance, rows * columns),
      NEW(north, rows), NEW(south, rows);
  FOR (i, rows)
    north[i] = most(i - 1, 0) * columns,
    south[i] = least(i + 1, rows - 1) * columns;
  FOR (p, rows * columns)
    image[p] = expf(noise(p) + (p % columns > N / 2));
}

static void measureAsReduction(void) {
  float sum = 0, squares = 0;
  FOR (i, 10)
    FOR (j, 10)
      sum += image[i * columns + j],
          squares += image[i * columns + j] * image[i * columns + j];
  contrast = 0.01f + squares / 100 - sum * sum / 10000;
}

static void work(int t) {
  float *flow;
  NEW(flow, rows * columns);
  FOR (step, 12) {
    if (t == 0)
      measureAsReduction();
    meet();
    CHUNK (i, 0, rows)
      FOR (j, columns) {
        const int p = i * columns + j;
        const float across = image[p + (j < columns - 1)] - image[p - (j > 0)],
                    along = image[south[i] + j] - image[north[i] + j];
        conductance[p] = 1 / (1 + (across * across + along * along) / contrast);
      }
    meet();
    CHUNK (i, 0, rows)
      FOR (j, columns) {
        const int p = i * columns + j, east = p + (j < columns - 1);
        flow[p] = conductance[p] * (image[north[i] + j] + image[p - (j > 0)] -
                                    2 * image[p]) +
                  conductance[south[i] + j] * (image[south[i] + j] - image[p]) +
                  conductance[east] * (image[east] - image[p]);
      }
    meet();
    CHUNK (i, 0, rows)
      SPAN (p, i * columns, (i + 1) * columns)
        image[p] += 0.2f * flow[p];
    meet();
  }
  free(flow);
}

static void outputAsNone(void) {
  FOR (p, rows * columns)
    keep(255 * logf(image[p]));
}

KERNELS({.name = "edge-diffusion",
         .setUp = setUp,
         .work = work,
         .finish = outputAsNone})
