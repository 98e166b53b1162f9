// A shared library with a constructor and a callback, same-named statics, and a C99 inline in two units.
#include <stdio.h>
#include "shared.h"

static volatile long total;

static void tally(void) { total += twice(1); }
void callback(void) { tally(); }

int main(void) {
  for (int i = 0; i < 2; i++) tally();
  for (int i = 0; i < 3; i++) total += other();
  library_each(4, callback);
  printf("total %ld library %ld\n", total, library_total);
  return 0;
}

// RUN: %exact
// BUILD: $CC $FLAGS -fPIC -shared library.c -o libeach.so
// BUILD: $CC $FLAGS -c main.c -o main.o
// BUILD: $CC $FLAGS -c other.c -o other.o
// BUILD: $CC $FLAGS main.o other.o -L. -leach -Wl,-rpath,'$ORIGIN' -o prog
// CALLS: library_init 1
// CALLS: library_init;tally 1
// CALLS: main 1
// CALLS: main;library_each 1
// CALLS: main;library_each;callback 4
// CALLS: main;library_each;callback;tally 4
// CALLS: main;library_each;callback;tally;twice 4
// CALLS: main;library_each;tally 4
// CALLS: main;other 3
// CALLS: main;other;tally 3
// CALLS: main;other;tally;twice 6
// CALLS: main;tally 2
// CALLS: main;tally;twice 2

//--- library.c
// The shared library, with a third static named tally.
#include "shared.h"

long library_total;

static void tally(void) { library_total++; }
__attribute__((constructor)) static void library_init(void) { tally(); }

void library_each(int n, void (*visit)(void)) {
  for (int i = 0; i < n; i++) { tally(); visit(); }
}

//--- other.c
// Holds a second static named tally and the external definition of twice.
#include "shared.h"

extern inline int twice(int x);

static int tally(void) { return twice(2) + twice(3); }
int other(void) { return tally(); }

//--- shared.h
// Declarations common to the three units.
inline int twice(int x) { return 2 * x; }
int other(void);
void library_each(int n, void (*visit)(void));
extern long library_total;
