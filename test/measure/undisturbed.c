// The first call of each function that is stood in front of leaves `dlerror` and `errno` alone.
// RUN: %scratch && bough-cc -O0 %s -o prog && ./prog && bough record --with memory,locks -- ./prog
// RUN: clang %s -o plain && env LD_PRELOAD=%build/lib/bough/libbough_locks.so:%build/lib/bough/libbough_memory.so ./plain
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

int main(void) {
  assert(!dlopen("./missing.so", RTLD_NOW));
  errno = EDOM;
  pthread_mutex_lock(&mutex), pthread_mutex_unlock(&mutex), usleep(1), write(1, "", 0);
  free(strdup("text")), free(realloc(aligned_alloc(64, 64), 9999));
  assert(errno == EDOM);
  const char *message = dlerror();
  assert(message && strstr(message, "missing.so"));

  fflush(stdout), free(calloc(1, 1)), sleep(0);
  assert(strstr(message, "missing.so") && !dlerror());
  assert(read(-1, NULL, 0) < 0 && errno == EBADF);
}
