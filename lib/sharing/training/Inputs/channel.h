// A bounded queue of pointers, which ends when its last sender has left.

#pragma once

#include "team.h"

/// Yields between items, so that all threads of a pool get some on few cores.
#define RECEIVE(item, channel) for (; (item = receive(channel)); sched_yield())

enum { ChannelRoom = 256 };

typedef struct {
  pthread_mutex_t mutex;
  pthread_cond_t filled, drained;
  int head, count, capacity, senders;
  void *items[ChannelRoom];
} Channel;

static inline void openChannel(Channel *channel, int capacity, int senders) {
  channel->capacity = capacity, channel->senders = senders;
}

static inline void post(Channel *channel, void *item) {
  HOLDING (&channel->mutex) {
    while (channel->count == channel->capacity)
      pthread_cond_wait(&channel->drained, &channel->mutex);
    channel->items[(channel->head + channel->count++) % channel->capacity] =
        item;
    pthread_cond_signal(&channel->filled);
  }
}

/// Null once the channel is empty and has no senders.
static inline void *receive(Channel *channel) {
  void *item = NULL;
  HOLDING (&channel->mutex) {
    while (!channel->count && channel->senders)
      pthread_cond_wait(&channel->filled, &channel->mutex);
    if (channel->count) {
      item = channel->items[channel->head];
      channel->head = (channel->head + 1) % channel->capacity;
      --channel->count;
      pthread_cond_signal(&channel->drained);
    }
  }
  return item;
}

static inline void leave(Channel *channel) {
  HOLDING (&channel->mutex)
    if (--channel->senders == 0)
      pthread_cond_broadcast(&channel->filled);
}
