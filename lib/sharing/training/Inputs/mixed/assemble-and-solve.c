// A master hands out rows of a matrix to be integrated, the team then solves
// the system by Jacobi's method, and sorts the answer by rank.

#include "../channel.h"
#include "../kernel.h"
#include "../team.h"

enum { MostOrder = 96 };
typedef struct {
  int row;
  float shape[16], entries[MostOrder];
} Job;
static float matrix[MostOrder][MostOrder], x[2][MostOrder], sorted[MostOrder];
static Channel requests, replies;
static int order;

static void setUp(void) {
  order = N + 20;
  openChannel(&requests, MostOrder, 1), openChannel(&replies, MostOrder, T - 1);
}

static void integrate(Job *job) {
  FOR (j, order)
    FOR (q, 16)
      job->entries[j] += job->shape[q] / (16 * (0.2f + abs(job->row - j)) *
                                          (1 + abs(job->row - j)));
}

static void assembleAsMasterWorker(int t) {
  Job *job;
  if (t > 0) {
    RECEIVE (job, &requests)
      integrate(job), post(&replies, job);
    leave(&replies);
  } else {
    FOR (row, order) {
      NEW(job, 1)->row = row;
      FOR (q, 16)
        job->shape[q] = 0.5 + noise(16 * row + q);
      post(&requests, job);
    }
    leave(&requests);
    RECEIVE (job, &replies)
      memcpy(matrix[job->row], job->entries, order * sizeof(float)), free(job);
  }
  meet();
}

static void solveAsLinearAlgebra(int t) {
  FOR (step, 20) {
    BLOCK (i, order) {
      float residual = noise(i);
      FOR (j, order)
        residual -= matrix[i][j] * x[step % 2][j];
      x[!(step % 2)][i] = x[step % 2][i] + residual / matrix[i][i];
    }
    meet();
  }
}

static void rankAsNone(int t) {
  CYCLIC (i, order) {
    int rank = 0;
    FOR (j, order)
      rank += x[0][j] < x[0][i] || (x[0][j] == x[0][i] && j < i);
    sorted[rank] = x[0][i];
  }
}

static void work(int t) {
  assembleAsMasterWorker(t);
  solveAsLinearAlgebra(t);
  rankAsNone(t);
}

static void checkAsNone(void) {
  SPAN (i, 1, order)
    require(sorted[i - 1] <= sorted[i]);
}

KERNELS({.name = "assemble-and-solve",
         .setUp = setUp,
         .work = work,
         .finish = checkAsNone})
