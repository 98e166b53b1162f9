// An acoustic wave with a stencil of radius four, wider than some threads'
// strips. Thread 0 fires the source and samples a line of receivers.

#include "../kernel.h"
#include "../team.h"

enum { Radius = 4 };
static const float taps[Radius + 1] = {-2.847f, 1.6f, -0.2f, 0.0254f, -0.0018f};
static struct {
  int depth, width;
  float *now, *before, *speed, trace[20][8];
} model;

static void setUp(void) {
  model.depth = N + 2 * Radius + 7, model.width = N + 2 * Radius;
  const int cells = model.depth * model.width;
  NEW(model.now, cells), NEW(model.before, cells), NEW(model.speed, cells);
  FOR (p, cells)
    model.speed[p] = 0.1f + 0.02f * (5 * p / cells);
}

static void prepare(int t) {
  BLOCK (z, model.depth)
    FOR (x, model.width)
      model.now[z * model.width + x] = 1e-3 * noise(z * N + x);
}

static void propagate(const float *now, float *next, int z) {
  const int width = model.width;
  SPAN (p, z * width + Radius, (z + 1) * width - Radius) {
    float curve = 2 * taps[0] * now[p];
    SPAN (r, 1, Radius + 1)
      curve += taps[r] * (now[p - r] + now[p + r] + now[p - r * width] +
                          now[p + r * width]);
    next[p] = 2 * now[p] - next[p] + model.speed[p] * curve;
  }
}

static void work(int t) {
  FOR (step, 20) {
    BLOCK (z, model.depth - 2 * Radius)
      propagate(model.now, model.before, z + Radius);
    meet();
    if (t == 0) {
      EXCHANGE(model.now, model.before);
      model.now[model.depth / 2 * model.width + N / 2] +=
          expf(-0.1f * (step - 5) * (step - 5));
      FOR (k, 8)
        model.trace[step][k] =
            model.now[(Radius + k * N / 8) * model.width + N / 3];
    }
    meet();
  }
}

static void outputAsNone(void) {
  FOR (step, 20)
    FOR (k, 8)
      keep(model.trace[step][k]);
}

KERNELS({.name = "seismic",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = outputAsNone})
