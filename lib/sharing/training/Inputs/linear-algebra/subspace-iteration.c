// Power iteration on three vectors at once. The team multiplies, and thread 0
// alone makes the vectors orthogonal again.

#include "../kernel.h"
#include "../team.h"

enum { Vectors = 3 };
static struct {
  int order;
  double **matrix, *basis[Vectors], *image[Vectors], values[Vectors];
} eigen;

static void setUp(void) {
  eigen.order = 2 * N - 7;
  NEW(eigen.matrix, eigen.order);
  FOR (v, Vectors) {
    NEW(eigen.basis[v], eigen.order), NEW(eigen.image[v], eigen.order);
    eigen.basis[v][v] = 1;
  }
}

static void prepare(int t) {
  BLOCK (i, eigen.order) {
    NEW(eigen.matrix[i], eigen.order);
    FOR (j, eigen.order)
      eigen.matrix[i][j] = noise((i + 1) * (j + 1));
  }
}

static double dot(const double *a, const double *b) {
  double sum = 0;
  FOR (i, eigen.order)
    sum += a[i] * b[i];
  return sum;
}

static void orthogonalize(void) {
  FOR (v, Vectors) {
    double *image = eigen.image[v];
    FOR (u, v) {
      const double along = dot(image, eigen.basis[u]);
      FOR (i, eigen.order)
        image[i] -= along * eigen.basis[u][i];
    }
    eigen.values[v] = sqrt(dot(image, image));
    FOR (i, eigen.order)
      eigen.basis[v][i] = image[i] / eigen.values[v];
  }
}

static void work(int t) {
  FOR (iteration, 12) {
    BLOCK (i, eigen.order)
      FOR (v, Vectors)
        eigen.image[v][i] = dot(eigen.matrix[i], eigen.basis[v]);
    meet();
    if (t == 0)
      orthogonalize();
    meet();
  }
}

static void report(void) {
  FOR (v, Vectors)
    keep(eigen.values[v]);
}

KERNELS({.name = "subspace-iteration",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = report})
