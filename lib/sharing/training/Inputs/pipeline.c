#include "kernel.h"

#include <semaphore.h>

static void filters(int t) {
  double block[32], state = 0;
  FOR (n, N) {
    if (t == 0)
      FOR (i, 32)
        block[i] = noise(32 * n + i);
    else
      get(&queues[t], block, 32);
    FOR (i, 32)
      block[i] = state += (block[i] - state) / (t + 2);
    if (t < T - 1)
      put(&queues[t + 1], block, 32);
  }
}

// Each stage keeps a prime and drops its multiples, so the stream thins out.
static void sieve(int t) {
  double number = 1, prime = 0;
  do {
    if (t == 0)
      number = number < 8 * N ? number + 1 : 0;
    else
      get(&queues[t], &number, 1);
    if (t > 0 && !prime)
      prime = number;
    else if (t < T - 1 && (t == 0 || !number || fmod(number, prime)))
      put(&queues[t + 1], &number, 1);
  } while (number);
}

// A reader, several packers and a writer.
static void compress(int t) {
  double chunk[64];
  if (t == 0) {
    FOR (n, N + T - 2) {
      FOR (i, 64)
        chunk[i] = n < N ? 1 + noise(n + i) : 0;
      put(&queues[0], chunk, 64);
    }
  } else if (t == T - 1) {
    FOR (n, N)
      get(&queues[1], chunk, 16);
  } else {
    for (; get(&queues[0], chunk, 64), chunk[0];
         put(&queues[1], chunk, 16), sched_yield())
      FOR (i, 16)
        chunk[i] = chunk[4 * i] + chunk[4 * i + 1] + chunk[4 * i + 2] +
                   chunk[4 * i + 3];
  }
}

// Frames move in lock step through double buffers, from the last thread to the
// first.
static void video(int t) {
  const int stage = T - 1 - t;
  FOR (tick, 8 + T) {
    double *in = A + (2 * stage + tick % 2) * 4 * N,
           *out = A + (2 * stage + 2 + !(tick % 2)) * 4 * N;
    if (tick >= stage && tick < stage + 8)
      FOR (i, 4 * N)
        out[i] = stage ? (in[i] + in[i ^ 1]) / 2 : noise(tick + i);
    meet();
  }
}

static sem_t ready[MostThreads + 1];
static void signals(int t) { sem_init(&ready[t + 1], 0, 0); }

// Packets stay where they are, and each stage adds a layer.
static void packets(int t) {
  FOR (n, N) {
    if (t > 0)
      sem_wait(&ready[t]);
    FOR (i, 12)
      A[n * 16 + i] = t ? A[n * 16 + i] * 31 + t : n + i;
    sem_post(&ready[t + 1]);
  }
}

// A merge sort with a stage for each length of run.
static void mergeSort(int t) {
  const int run = 1 << t % 4;
  double in[16], out[16];
  FOR (n, N) {
    if (t == 0)
      FOR (i, 16)
        in[i] = noise(16 * n + i);
    else
      get(&queues[t], in, 16);
    for (int start = 0; start < 16; start += 2 * run)
      for (int a = start, b = start + run, to = start; to < start + 2 * run;
           ++to)
        out[to] = b == start + 2 * run || (a < start + run && in[a] < in[b])
                      ? in[a++]
                      : in[b++];
    if (t < T - 1)
      put(&queues[t + 1], out, 16);
  }
}

// Layers of a network, two threads to each, that both read the whole layer
// before.
static void inference(int t) {
  const int layer = (t + 1) / 2, last = T / 2,
            width = layer == 0 || layer == last ? N : N / 2;
  const int first = width == N ? 0 : (t + 1) % 2 * width;
  FOR (tick, 6 + last) {
    double *in = A + (2 * layer + tick % 2) * N,
           *out = A + (2 * layer + 2 + !(tick % 2)) * N, sum = tick;
    if (tick >= layer && tick < layer + 6) {
      FOR (i, layer ? N : 0)
        sum += in[i] * noise(i + t);
      FOR (i, width)
        out[first + i] = tanh(sum * noise(i));
    }
    meet();
  }
}

KERNELS({"filters", NULL, filters}, {"sieve", NULL, sieve},
        {"compress", NULL, compress}, {"video", NULL, video},
        {"packets", signals, packets}, {"merge-sort", NULL, mergeSort},
        {"inference", NULL, inference})
