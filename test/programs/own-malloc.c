// The program replaces malloc; the profiler must neither recurse into it nor add calls to it.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static _Alignas(16) char arena[16 << 20];
static size_t used;
static int allocations;

void *carve(size_t n) {
  size_t need = 16 + ((n + 15) & ~(size_t)15);
  if (need > sizeof arena - used) return NULL;
  char *block = arena + used;
  used += need;
  allocations++;
  *(size_t *)block = n;
  return block + 16;
}

void *malloc(size_t n) { return carve(n); }
void *calloc(size_t count, size_t size) { return carve(count * size); }
void free(void *p) { (void)p; }

void *realloc(void *old, size_t n) {
  void *fresh = carve(n);
  if (old && fresh) {
    size_t had = *(size_t *)((char *)old - 16);
    memcpy(fresh, old, had < n ? had : n);
  }
  return fresh;
}

void churn(void) { free(realloc(malloc(8), 64)); }
void through_libc(void) { free(strdup("text")); }

int main(void) {
  int before = allocations;
  for (int i = 0; i < 50; i++) churn();
  for (int i = 0; i < 5; i++) through_libc();
  // Buffered stdio would allocate.
  char line[64];
  int length = snprintf(line, sizeof line, "allocations %d\n", allocations - before);
  return write(1, line, length) != length;
}

// RUN: %exact
// BUILD: $CC $FLAGS -fno-builtin main.c -o prog
// CALLS: main 1
// CALLS: main;churn 50
// CALLS: main;churn;free 50
// CALLS: main;churn;malloc 50
// CALLS: main;churn;malloc;carve 50
// CALLS: main;churn;realloc 50
// CALLS: main;churn;realloc;carve 50
// CALLS: main;through_libc 5
// CALLS: main;through_libc;free 5
// CALLS: main;through_libc;malloc 5
// CALLS: main;through_libc;malloc;carve 5
