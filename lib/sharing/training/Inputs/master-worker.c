#include "kernel.h"

// One queue of tasks and one of results.
static void mandelbrot(int t) {
  double task[4], row[64];
  if (t == 0) {
    FOR (i, N + 6) {
      if (i < N)
        put(&queues[0], (double[]){1, -2, 2.0 * i / N - 1, 3.0 / 64}, 4);
      if (i >= 6)
        get(&queues[1], row, 64);
    }
    FOR (i, T - 1)
      put(&queues[0], (double[4]){0}, 4);
    return;
  }
  for (; get(&queues[0], task, 4), task[0];
       put(&queues[1], row, 64), sched_yield())
    FOR (j, 64) {
      double complex z = 0;
      for (row[j] = 0; row[j] < 20 && fabs(creal(z)) < 2; ++row[j])
        z = z * z + task[1] + j * task[3] + I * task[2];
    }
}

// A mailbox for each worker; the master is the last thread to be created.
static void checksums(int t) {
  double block[256];
  FOR (round, 6) {
    if (t == T - 1) {
      FOR (worker, T - 1) {
        FOR (i, N)
          block[i] = noise(round + worker + i);
        put(&queues[worker], block, N);
      }
      FOR (worker, T - 1)
        get(&queues[T], block, 2);
    } else {
      double sums[2] = {0};
      get(&queues[t], block, N);
      FOR (i, N)
        sums[1] += sums[0] += block[i];
      put(&queues[T], sums, 2);
    }
  }
}

// The master breeds, and the workers judge.
static void genetic(int t) {
  FOR (generation, 5) {
    if (t == 0)
      FOR (i, N)
        FOR (gene, 8)
          A[i * 8 + gene] =
              A[(B[i] < B[i ^ 1] ? i : i ^ 1) * 8 + gene] + noise(i + gene);
    meet();
    if (t > 0)
      for (int i = t - 1; i < N; i += T - 1) {
        B[i] = 0;
        FOR (gene, 8)
          B[i] += (A[i * 8 + gene] - gene) * (A[i * 8 + gene] - gene);
      }
    meet();
  }
}

// A parameter server: the same weights go to all, and gradients come back.
static void descent(int t) {
  FOR (epoch, 6) {
    if (t == 0)
      FOR (i, N)
        for (int worker = 1; worker < T; ++worker)
          A[i] -= 0.1 * B[worker * N + i];
    meet();
    if (t > 0)
      FOR (i, N)
        B[t * N + i] = A[i] - noise(t * N + i);
    meet();
  }
}

// Workers take the next job for themselves, and sort it in place.
static void sorting(int t) {
  static atomic_int taken[3];
  FOR (batch, 3) {
    if (t == 1)
      FOR (i, 16 * N)
        A[i] = noise(batch + i);
    meet();
    for (int job; t != 1 && (job = atomic_fetch_add(&taken[batch], 1)) < N;
         sched_yield())
      FOR (pass, 16)
        FOR (i, 15) {
          double *pair = A + 16 * job + i, low = fmin(pair[0], pair[1]);
          pair[1] = fmax(pair[0], pair[1]), pair[0] = low;
        }
    meet();
    if (t == 1)
      FOR (i, 16 * N)
        sink += A[i];
  }
}

// Workers ask for an interval, and the master splits those that were too
// coarse.
static void quadrature(int t) {
  double reply[4] = {t}, task[2];
  if (t > 0) {
    while (put(&queues[0], reply, 4), get(&queues[t], task, 2), task[1] > 0)
      reply[1] = task[0], reply[2] = task[1],
      reply[3] = fabs(sqrt(task[0] + task[1]) - sqrt(task[0])) * task[1];
    return;
  }
  int open = 0;
  FOR (i, N)
    A[open++] = i, A[open++] = 1;
  for (int busy = T - 1; busy;) {
    get(&queues[0], reply, 4);
    if (reply[3] > 0.1)
      FOR (half, 2)
        A[open++] = reply[1] + half * reply[2] / 2, A[open++] = reply[2] / 2;
    busy -= !open;
    put(&queues[(int)reply[0]], open ? A + (open -= 2) : (double[2]){0}, 2);
  }
}

// Requests and answers live on the heap, and only their addresses are queued.
static void server(int t) {
  double *request, slot;
  if (t == 0) {
    FOR (i, N + 4) {
      if (i < N) {
        request = malloc(32 * 8);
        FOR (k, 24)
          request[k] = noise(i + k);
        put(&queues[0], memcpy(&slot, &request, 8), 1);
      }
      if (i >= 4) {
        get(&queues[1], &slot, 1), memcpy(&request, &slot, 8);
        FOR (k, 8)
          sink += request[24 + k];
        free(request);
      }
    }
    FOR (i, T - 1)
      put(&queues[0], &(double){0}, 1);
    return;
  }
  for (; get(&queues[0], &slot, 1), memcpy(&request, &slot, 8), request;
       put(&queues[1], &slot, 1), sched_yield())
    FOR (k, 8)
      request[24 + k] =
          request[3 * k] + request[3 * k + 1] * request[3 * k + 2];
}

static void scenes(int t) {
  FOR (i, t == 0 ? 32 * N : 0)
    A[i] = noise(i);
}

// All jobs are ready at the start. Workers count them off, and leave results.
static void farm(int t) {
  static atomic_int taken;
  for (int job; t > 0 && (job = taken++) < 4 * N; sched_yield())
    FOR (i, 4)
      B[4 * job + i] = A[8 * job + i] * A[8 * job + 4 + i];
  meet();
  if (t == 0)
    FOR (i, 16 * N)
      sink += B[i];
}

KERNELS({"farm", scenes, farm}, {"mandelbrot", NULL, mandelbrot},
        {"checksums", NULL, checksums}, {"genetic", NULL, genetic},
        {"descent", NULL, descent}, {"sorting", NULL, sorting},
        {"quadrature", NULL, quadrature}, {"server", NULL, server})
