// Samples find inlined frames, loops and libraries. No duration is asserted: each
// part runs until the thread has had the CPU for many ticks.
// RUN: %scratch && bough-cc -O2 %s -o prog && env BOUGH_OUTPUT=out ./prog
// RUN: %folded -m samples out | FileCheck %s
// CHECK-DAG: main;loop@time.c:{{[0-9]+}};outer;loop@time.c:[[@LINE+19]];inlined;loop@time.c:[[@LINE+15]] {{[0-9]+$}}
// CHECK-DAG: main;loop@time.c:{{[0-9]+}};copies;loop@time.c:{{[0-9]+}};memcpy
// RUN: bough top --by line out | grep time.c:20

// A program that was rebuilt keeps its counts and names, and no address is looked up.
// RUN: %folded -m calls out > before && bough-cc -O0 %s -o prog
// RUN: %folded -m calls out 2> warning | diff before -
// RUN: grep 'prog has been rebuilt since it was recorded' warning
// RUN: %folded -m samples out | FileCheck %s --check-prefix=STALE --implicit-check-not=inlined
// STALE: ;outer {{[0-9]+$}}
#include <string.h>
#include <time.h>

static unsigned long state = 1;
static void inlined(void) {
  for (int i = 0; i < 100000; i++) state = state * 31 + (state >> 7);
}

__attribute__((noinline)) void outer(int n) {
  while (n--) inlined();
}

char from[2 << 20], to[1 << 20];
__attribute__((noinline)) void copies(int n) { for (int i = 0; i < 300; i++) { memcpy(to, from + i, n); __asm__ volatile("" ::: "memory"); } }

int main(int argc, char **argv) {
  for (clock_t end = clock() + 100000; clock() < end;) outer(argc + 100);
  for (clock_t end = clock() + 100000; clock() < end;) copies(argc << 20);
  return state == 0;
}
