// The Allen-Cahn equation by a pseudo-spectral method. Transposes scatter into
// the rows of others, so the traffic appears inside the FFT itself.

#include "../fourier.h"
#include "../kernel.h"
#include "../team.h"

static struct {
  Complex **space, **waves, *roots;
  double dt, stiffness, energy;
} model;

static void setUp(void) {
  NEW(model.space, N), NEW(model.waves, N);
  model.roots = newRoots(N), model.dt = 0.1, model.stiffness = 0.02;
}

static void prepare(int t) {
  CHUNK (i, 0, N) {
    NEW(model.space[i], N), NEW(model.waves[i], N);
    FOR (j, N)
      model.space[i][j].re = noise(i * N + j) - 0.5;
  }
}

static void transform(int t, Complex **to, Complex **from, int direction) {
  CHUNK (i, 0, N) {
    fft(from[i], N, model.roots, direction);
    FOR (j, N)
      to[j][i] = (Complex){from[i][j].re / N, from[i][j].im / N};
  }
  meet();
  CHUNK (i, 0, N)
    fft(to[i], N, model.roots, direction);
}

static double react(Complex *row) {
  double energy = 0;
  FOR (j, N) {
    const double u = row[j].re;
    row[j] = (Complex){u + model.dt * (u - u * u * u), 0};
    energy += (1 - u * u) * (1 - u * u);
  }
  return energy;
}

static void work(int t) {
  FOR (step, 5) {
    double energy = 0;
    CHUNK (i, 0, N)
      energy += react(model.space[i]);
    energy = lockedSumAsReduction(t, energy);
    if (t == 0)
      keep(model.energy = energy);
    transform(t, model.waves, model.space, 1);
    CHUNK (i, 0, N)
      FOR (j, N) {
        const int p = least(i, N - i), q = least(j, N - j);
        const double damping = 1 + model.dt * model.stiffness * (p * p + q * q);
        model.waves[i][j].re /= damping, model.waves[i][j].im /= damping;
      }
    meet();
    transform(t, model.space, model.waves, -1);
  }
}

KERNELS(
    {.name = "phase-field", .setUp = setUp, .prepare = prepare, .work = work})
