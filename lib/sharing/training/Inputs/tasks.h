// Dynamic scheduling. Threads yield between tasks, because on few cores one
// thread would otherwise finish a small problem alone.

#pragma once

#include "team.h"

/// Takes numbers below `n` from an atomic counter.
#define CLAIM(i, counter, n)                                                   \
  for (int i; sched_yield(), (i = atomic_fetch_add(counter, 1)) < (n);)
/// Runs tasks, its own or stolen, until none is left or running. The team must
/// meet between spawning the first tasks and this loop.
#define TASKS(task)                                                            \
  for (int task = nextTask(t, 0); task >= 0; task = nextTask(t, 1))

/// A number that only grows, and that other threads wait for.
typedef struct {
  pthread_mutex_t mutex;
  pthread_cond_t changed;
  int value;
} Progress;

static inline void advance(Progress *progress) {
  HOLDING (&progress->mutex) {
    ++progress->value;
    pthread_cond_broadcast(&progress->changed);
  }
}

static inline void await(Progress *progress, int value) {
  HOLDING (&progress->mutex)
    while (progress->value < value)
      pthread_cond_wait(&progress->changed, &progress->mutex);
}

enum { DequeRoom = 4096 };

static struct Deque {
  pthread_mutex_t mutex;
  int head, count, tasks[DequeRoom];
} deques[MostThreads];

static struct {
  pthread_mutex_t mutex;
  pthread_cond_t changed;
  int queued, unfinished;
} backlog;

/// Gives thread `t` a task, which is any number from 0.
static inline void spawn(int t, int task) {
  struct Deque *deque = &deques[t];
  HOLDING (&deque->mutex) {
    require(deque->count < DequeRoom);
    deque->tasks[(deque->head + deque->count++) % DequeRoom] = task;
  }
  HOLDING (&backlog.mutex) {
    ++backlog.queued, ++backlog.unfinished;
    pthread_cond_signal(&backlog.changed);
  }
}

/// The newest task of `t`, or the oldest of another thread, or -1 at the end.
static inline int nextTask(int t, int finished) {
  int reserved = 0, task = -1;
  sched_yield();
  HOLDING (&backlog.mutex) {
    backlog.unfinished -= finished;
    while (!backlog.queued && backlog.unfinished)
      pthread_cond_wait(&backlog.changed, &backlog.mutex);
    if (backlog.queued)
      --backlog.queued, reserved = 1;
    else
      pthread_cond_broadcast(&backlog.changed);
  }
  for (int victim = t; reserved && task < 0; victim = (victim + 1) % T) {
    struct Deque *deque = &deques[victim];
    HOLDING (&deque->mutex)
      if (deque->count) {
        --deque->count;
        const int slot =
            victim == t ? deque->head + deque->count : deque->head++;
        task = deque->tasks[slot % DequeRoom];
      }
  }
  return task;
}
