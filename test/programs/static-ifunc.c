// In a static program a resolver runs before there is thread-local storage.
#include <stdio.h>
int has_feature(void) { return 1; }
int probe(void) { return has_feature(); }
static int fast(int x) { return x + 1; }
static int (*resolve(void))(int) { return probe() ? fast : NULL; }
int chosen(int) __attribute__((ifunc("resolve")));
#ifdef __aarch64__
#define FEATURE "sve"
#else
#define FEATURE "avx2"
#endif
__attribute__((target_clones(FEATURE, "default"))) int cloned(int x) { return has_feature() + x; }

int main(void) { printf("%d\n", chosen(1) + probe() + cloned(2)); }

// RUN: %exact "-O0 -static" "-O2 -static" -O2
// CALLS: main 1
// CALLS: main;fast 1
// CALLS: main;probe 1
// CALLS: main;probe;has_feature 1
// CALLS: main;has_feature 1
