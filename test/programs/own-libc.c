// The program replaces functions that a runtime might call, and code runs before
// libc's own initializer.
#include <stddef.h>
#include <stdio.h>
static volatile int calls;
size_t strlen(const char *s) { size_t n = 0; calls++; while (s[n]) n++; return n; }
void *memcpy(void *to, const void *from, size_t n) { calls++; while (n--) ((char *)to)[n] = ((const char *)from)[n]; return to; }
void *memset(void *to, int c, size_t n) { calls++; while (n--) ((char *)to)[n] = c; return to; }
char *getenv(const char *name) { calls++; return NULL; }
int open(const char *path, int flags, ...) { calls++; return -1; }
void *mmap(void) { calls++; return (void *)-1; }

void earliest(void) { strlen("x"); }
__attribute__((used, section(".preinit_array"))) static void (*hook)(void) = earliest;
int main(void) { getenv("X"); printf("%d\n", calls); }

// RUN: %exact
// BUILD: $CC $FLAGS -w -fno-builtin main.c -o prog
// CALLS: earliest 1
// CALLS: earliest;strlen 1
// CALLS: main 1
// CALLS: main;getenv 1
