#include "kernel.h"

typedef double complex Complex;
static Complex X[Room / 4], Y[Room / 4];

static void samples(int t) {
  BLOCK (i, N)
    FOR (j, N)
      X[i * N + j] = A[i * N + j] = noise(i * N + j);
}
static Complex root(int k, int n) { return cexp(-2 * M_PI * I * k / n); }

/// In place; the result is in bit-reversed order.
static void fft(Complex *data, int n, int stride) {
  for (int half = n / 2; half; half /= 2)
    FOR (k, half) {
      Complex twiddle = root(k, 2 * half);
      for (int i = k; i < n; i += 2 * half) {
        Complex a = data[i * stride], b = data[(i + half) * stride];
        data[i * stride] = a + b, data[(i + half) * stride] = (a - b) * twiddle;
      }
    }
}

static void transpose(int t, Complex *to, const Complex *from) {
  meet();
  BLOCK (i, N)
    FOR (j, N)
      to[i * N + j] = from[j * N + i];
  meet();
}

// One long transform, seen as a square.
static void sixStep(int t) {
  transpose(t, Y, X);
  BLOCK (i, N) {
    fft(Y + i * N, N, 1);
    FOR (j, N)
      Y[i * N + j] *= root(i * j, N * N);
  }
  transpose(t, X, Y);
  BLOCK (i, N)
    fft(X + i * N, N, 1);
  transpose(t, Y, X);
}

// Slabs of a volume, and then its pencils in place.
static void volume(int t) {
  const int plane = 8 * 8;
  BLOCK (z, N) {
    FOR (i, plane)
      Y[z * plane + i] = A[z * N + i % N];
    FOR (y, 8)
      fft(Y + z * plane + y * 8, 8, 1);
    FOR (x, 8)
      fft(Y + z * plane + x, 8, 8);
  }
  meet();
  BLOCK (i, plane)
    fft(Y + i, N, plane);
}

// Each pass pairs every thread with another, along a hypercube.
static void walsh(int t) {
  double *from = A, *to = B;
  for (int bit = 1; bit < N * N; bit *= 2) {
    BLOCK (i, N * N)
      to[i] = i & bit ? from[i ^ bit] - from[i] : from[i] + from[i ^ bit];
    meet();
    double *old = from;
    from = to, to = old;
  }
}

// Radix 2 with the same shuffle in every pass.
static void pease(int t) {
  const int n = 8 * N;
  Complex *from = X, *to = Y;
  for (int span = 1; span < n; span *= 2) {
    BLOCK (i, n / 2) {
      Complex a = from[i], b = from[i + n / 2];
      to[2 * i] = a + b, to[2 * i + 1] = (a - b) * root(i / span * span, n);
    }
    meet();
    Complex *old = from;
    from = to, to = old;
  }
}

// Reverses the bits, and then deals each pass's butterflies out afresh.
static void cooleyTukey(int t) {
  const int n = N * N / 2, bits = __builtin_ctz(n);
  BLOCK (i, n)
    Y[i] = X[2 * (__builtin_bitreverse32(i) >> (32 - bits))];
  for (int half = 1; half < n; half *= 2) {
    meet();
    BLOCK (pair, n / 2) {
      int k = pair % half, i = 2 * (pair - k) + k;
      Complex a = Y[i], b = Y[i + half] * root(k, 2 * half);
      Y[i] = a + b, Y[i + half] = a - b;
    }
  }
}

// Poisson's equation by sine transforms, whose results are pushed to their
// owners.
static void poisson(int t) {
  double wave[512], line[256];
  FOR (k, 2 * N)
    wave[k] = sin(M_PI * k / N);
  double *from = A, *to = B;
  FOR (pass, 4) {
    BLOCK (i, N) {
      FOR (j, N)
        line[j] = from[i * N + j] / (pass == 2 ? 1 + i * i + j * j : 1);
      FOR (k, N) {
        double sum = 0;
        FOR (j, N)
          sum += line[j] * wave[j * k & (2 * N - 1)];
        to[k * N + i] = sum / N;
      }
    }
    meet();
    double *old = from;
    from = to, to = old;
  }
}

// Schrödinger's equation by split steps, with a norm that all threads add to.
static void splitStep(int t) {
  static double norm;
  FOR (step, 4) {
    double own = 0;
    BLOCK (i, N) {
      fft(X + i * N, N, 1);
      FOR (j, N)
        X[i * N + j] *= root(j * j, 8 * N) / N, own += creal(X[i * N + j]);
    }
    meet();
    BLOCK (j, N)
      fft(X + j, N, N);
    LOCKED norm += own;
    meet();
  }
  sink = norm;
}

KERNELS({"six-step", samples, sixStep}, {"volume", samples, volume},
        {"walsh", samples, walsh}, {"pease", samples, pease},
        {"cooley-tukey", samples, cooleyTukey}, {"poisson", samples, poisson},
        {"split-step", samples, splitStep})
