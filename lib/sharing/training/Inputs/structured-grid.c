#include "kernel.h"

// Grids grow with the team, as real ones are much larger than their halos.
#define ROWS (T * N / 2)

#define AT(grid, i, j) grid[(i) * N + (j)]
#define SWAP(a, b)                                                             \
  do {                                                                         \
    double *old = a;                                                           \
    a = b, b = old;                                                            \
  } while (0)

static void rows(int t) {
  BLOCK (i, ROWS)
    FOR (j, N)
      AT(A, i, j) = noise(i * N + j), AT(B, i, j) = 0;
}

static void jacobi(int t) {
  double *from = A, *to = B;
  FOR (step, 12) {
    BLOCK (i, ROWS)
      if (i > 0 && i < ROWS - 1)
        for (int j = 1; j < N - 1; ++j)
          AT(to, i, j) = (AT(from, i - 1, j) + AT(from, i + 1, j) +
                          AT(from, i, j - 1) + AT(from, i, j + 1)) /
                         4;
    meet();
    SWAP(from, to);
  }
}

// Over-relaxation in place, with a residual that all threads add to.
static void redBlack(int t) {
  static double residual;
  FOR (sweep, 16) {
    double change = 0;
    BLOCK (i, ROWS)
      if (i > 0 && i < ROWS - 1)
        for (int j = 1 + (i + sweep) % 2; j < N - 1; j += 2) {
          double delta = (AT(A, i - 1, j) + AT(A, i + 1, j) + AT(A, i, j - 1) +
                          AT(A, i, j + 1)) /
                             4 -
                         AT(A, i, j);
          AT(A, i, j) += 1.5 * delta;
          change += fabs(delta);
        }
    LOCKED residual += change;
    meet();
  }
  sink = residual;
}

// The game of life on a torus, in tiles.
static void life(int t) {
  double *from = A, *to = B;
  int across = T % 4 || T < 16 ? 2 : 4, down = T / across, row = t / across,
      column = t % across;
  FOR (step, 10) {
    for (int i = row * ROWS / down; i < (row + 1) * ROWS / down; ++i)
      for (int j = column * N / across; j < (column + 1) * N / across; ++j) {
        int around = 0;
        FOR (k, 9)
          around += k != 4 && AT(from, (i + k / 3 - 1 + ROWS) % ROWS,
                                 (j + k % 3 - 1) & (N - 1)) > 0.5;
        AT(to, i, j) = around == 3 || (around == 2 && AT(from, i, j) > 0.5);
      }
    meet();
    SWAP(from, to);
  }
}

static void slabs(int t) {
  BLOCK (z, ROWS)
    FOR (i, 64)
      A[z * 64 + i] = B[z * 64 + i] = noise(z + i);
}

// Heat in three dimensions, with a conductivity that depends on it.
static void heat(int t) {
  double *from = A, *to = B;
  FOR (step, 6) {
    BLOCK (z, ROWS)
      if (z > 0 && z < ROWS - 1)
        for (int y = 1; y < 7; ++y)
          for (int x = 1; x < 7; ++x) {
            const double *c = from + z * 64 + y * 8 + x;
            to[c - from] =
                *c + (c[-64] + c[64] + c[-8] + c[8] + c[-1] + c[1] - 6 * *c) /
                         (8 + *c * *c);
          }
    meet();
    SWAP(from, to);
  }
}

static void line(int t) {
  BLOCK (i, 8 * N)
    A[i] = sin(i * 0.1), B[i] = 0;
}

// A wave on a closed string, to the fourth order.
static void wave(int t) {
  const int wrap = 8 * N - 1;
  FOR (step, 30) {
    BLOCK (i, 8 * N)
      B[i] += 0.01 * (16 * (A[(i - 1) & wrap] + A[(i + 1) & wrap]) -
                      A[(i - 2) & wrap] - A[(i + 2) & wrap] - 30 * A[i]);
    meet();
    BLOCK (i, 8 * N)
      A[i] += B[i];
    meet();
  }
}

// Maxwell's equations on a staggered grid.
static void yee(int t) {
  FOR (step, 10) {
    BLOCK (i, ROWS)
      if (i < ROWS - 1)
        FOR (j, N - 1) {
          AT(B, i, j) -= 0.5 * (AT(A, i, j + 1) - AT(A, i, j));
          AT(C, i, j) += 0.5 * (AT(A, i + 1, j) - AT(A, i, j));
        }
    meet();
    BLOCK (i, ROWS)
      if (i > 0)
        for (int j = 1; j < N; ++j)
          AT(A, i, j) += 0.5 * (AT(C, i, j) - AT(C, i - 1, j) - AT(B, i, j) +
                                AT(B, i, j - 1));
    meet();
  }
}

// Smooths, restricts and corrects, on two levels.
static void multigrid(int t) {
  const int n = N / 2;
  FOR (cycle, 5) {
    BLOCK (i, ROWS)
      if (i > 0 && i < ROWS - 1)
        FOR (j, N)
          AT(B, i, j) = (AT(A, i - 1, j) + AT(A, i + 1, j)) / 2 - AT(A, i, j);
    meet();
    BLOCK (i, ROWS / 2)
      FOR (j, n)
        C[i * n + j] = (AT(B, 2 * i, 2 * j) + AT(B, 2 * i + 1, 2 * j + 1)) / 2;
    meet();
    BLOCK (i, ROWS / 2)
      if (i > 0 && i < ROWS / 2 - 1)
        FOR (j, n) {
          double correction =
              (C[(i - 1) * n + j] + 2 * C[i * n + j] + C[(i + 1) * n + j]) / 8;
          FOR (k, 4)
            AT(A, 2 * i + k / 2, 2 * j + k % 2) += correction;
        }
    meet();
  }
}

KERNELS({"jacobi", rows, jacobi}, {"red-black", rows, redBlack},
        {"life", rows, life}, {"heat", slabs, heat}, {"wave", line, wave},
        {"yee", rows, yee}, {"multigrid", rows, multigrid})
