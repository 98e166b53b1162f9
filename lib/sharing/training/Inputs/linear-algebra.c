#include "kernel.h"

#define AT(matrix, i, j) matrix[(i) * N + (j)]

static double x[1024], y[1024], partial[MostThreads][8];

/// Symmetric and diagonally dominant.
static double entry(int i, int j) {
  return noise(i * j + i + j) + (i == j) * N;
}
static void cyclic(int t) {
  CYCLIC (i, N)
    FOR (j, N)
      AT(A, i, j) = entry(i, j);
}
static void blocks(int t) {
  BLOCK (i, N) {
    FOR (j, N)
      AT(A, i, j) = entry(i, j), AT(B, i, j) = noise(i + j);
    x[i] = noise(i);
  }
}

static double sumOverTeam(int t, double own) {
  partial[t][0] = own;
  meet();
  double sum = 0;
  FOR (other, T)
    sum += partial[other][0];
  meet();
  return sum;
}

static void product(int t) {
  BLOCK (i, N)
    FOR (k, N)
      FOR (j, N)
        AT(C, i, j) += AT(A, i, k) * AT(B, k, j);
}

static void gauss(int t) {
  FOR (k, N) {
    CYCLIC (i, N)
      if (i > k) {
        double factor = AT(A, i, k) /= AT(A, k, k);
        for (int j = k + 1; j < N; ++j)
          AT(A, i, j) -= factor * AT(A, k, j);
      }
    meet();
  }
}

enum { Tile = 4 };
static int ownsTile(int t, int i, int j) {
  return i / Tile % 2 * (T / 2) + j / Tile % (T / 2) == t;
}
static void tiles(int t) {
  FOR (i, N)
    FOR (j, N)
      if (ownsTile(t, i, j))
        AT(A, i, j) = entry(i, j);
}

// Right-looking, over tiles that are dealt out in both dimensions.
static void cholesky(int t) {
  FOR (k, N) {
    if (ownsTile(t, k, k))
      AT(A, k, k) = sqrt(AT(A, k, k));
    meet();
    for (int i = k + 1; i < N; ++i)
      if (ownsTile(t, i, k))
        AT(A, i, k) /= AT(A, k, k);
    meet();
    for (int i = k + 1; i < N; ++i)
      for (int j = k + 1; j <= i; ++j)
        if (ownsTile(t, i, j))
          AT(A, i, j) -= AT(A, i, k) * AT(A, j, k);
  }
}

static void gramSchmidt(int t) {
  FOR (k, N) {
    if (k % T == t) {
      double norm = 0;
      FOR (j, N)
        norm += AT(A, k, j) * AT(A, k, j);
      FOR (j, N)
        AT(A, k, j) /= sqrt(norm);
    }
    meet();
    CYCLIC (i, N)
      if (i > k) {
        double along = 0;
        FOR (j, N)
          along += AT(A, k, j) * AT(A, i, j);
        FOR (j, N)
          AT(A, i, j) -= along * AT(A, k, j);
      }
  }
}

static void conjugateGradient(int t) {
  double *residual = C, own = 0;
  BLOCK (i, N)
    residual[i] = x[i], own += x[i] * x[i];
  double rho = sumOverTeam(t, own);
  FOR (step, 8) {
    own = 0;
    BLOCK (i, N) {
      y[i] = 0;
      FOR (j, N)
        y[i] += AT(A, i, j) * x[j];
      own += x[i] * y[i];
    }
    double alpha = rho / sumOverTeam(t, own);
    own = 0;
    BLOCK (i, N)
      residual[i] -= alpha * y[i], own += residual[i] * residual[i];
    double next = sumOverTeam(t, own);
    BLOCK (i, N)
      x[i] = residual[i] + next / rho * x[i];
    rho = next;
    meet();
  }
}

// The power method on a sparse matrix whose pattern is random.
static void sparsePower(int t) {
  FOR (step, 10) {
    BLOCK (i, N) {
      y[i] = 0;
      FOR (k, 12)
        y[i] += AT(B, i, k) * x[(int)(noise(i * 12 + k) * N)];
    }
    meet();
    BLOCK (i, N)
      x[i] = y[i] / 6;
    meet();
  }
}

// Solves a triangular system for eight right-hand sides.
static void substitution(int t) {
  FOR (k, N) {
    if (k % T == t)
      FOR (j, 8)
        C[k * 8 + j] = (1 + C[k * 8 + j]) / AT(A, k, k);
    meet();
    CYCLIC (i, N)
      if (i > k)
        FOR (j, 8)
          C[i * 8 + j] -= AT(A, i, k) * C[k * 8 + j];
  }
}

// A to the fourth, by squaring twice.
static void power(int t) {
  FOR (round, 2) {
    double *from = round ? C : A, *to = round ? A : C;
    BLOCK (i, N)
      FOR (j, N) {
        double sum = 0;
        FOR (k, N)
          sum += AT(from, i, k) * AT(from, k, j);
        AT(to, i, j) = sum;
      }
    meet();
  }
}

KERNELS({"product", blocks, product}, {"gauss", cyclic, gauss},
        {"cholesky", tiles, cholesky}, {"gram-schmidt", cyclic, gramSchmidt},
        {"conjugate-gradient", blocks, conjugateGradient},
        {"sparse-power", blocks, sparsePower},
        {"substitution", cyclic, substitution}, {"power", blocks, power})
