// Heat spreads along a rod, of which higher ranks hold longer pieces.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static double average(const double *cell) {
  return (cell[-1] + cell[0] + cell[1]) / 3;
}

static void relax(double *rod, int cells) {
  for (int cell = 1; cell <= cells; ++cell)
    rod[cell] = average(&rod[cell]);
}

static void exchange(double *rod, int cells, int left, int right) {
  MPI_Sendrecv(&rod[1], 1, MPI_DOUBLE, left, 0, &rod[cells + 1], 1, MPI_DOUBLE,
               right, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(&rod[cells], 1, MPI_DOUBLE, right, 0, &rod[0], 1, MPI_DOUBLE,
               left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void report(double heat) { printf("heat: %.3f\n", heat); }

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int cells = 1000 * (rank + 1);
  double *rod = calloc(cells + 2, sizeof *rod), heat;
  rod[0] = rank == 0;
  for (int step = 0; step < 50; ++step) {
    exchange(rod, cells, rank ? rank - 1 : MPI_PROC_NULL,
             rank + 1 < size ? rank + 1 : MPI_PROC_NULL);
    relax(rod, cells);
  }
  MPI_Reduce(&rod[1], &heat, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    report(heat);
  return MPI_Finalize();
}
