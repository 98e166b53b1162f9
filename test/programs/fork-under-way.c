// Calls that began before a fork go on counting in the child and in its child: those on a
// suspended fiber, those that a recursion has folded, and those that call nothing more.
#include "contexts.h"
#include <stdio.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))
static ucontext_t scheduler, fiber;
static char stack[1 << 18];

static void inlined(void) { reached++; }
NOINLINE void leaf(void) { reached++; }

NOINLINE void sleeper(void) {
  swapcontext(&fiber, &scheduler);
  leaf();
  inlined();
}

NOINLINE void quiet(void) {
  swapcontext(&fiber, &scheduler);
  inlined();
}

NOINLINE void onFiber(void) {
  sleeper();
  quiet();
}

NOINLINE void split(void) {
  if (fork() || fork())
    wait(NULL);
}

void walk(int depth);
NOINLINE void aside(int depth) {
  walk(depth);
  inlined();
}

NOINLINE void walk(int depth) {
  if (depth == 2)
    level8(); // Puts the later blocks on other pages.
  if (depth)
    aside(depth - 1);
  else
    split();
  inlined();
}

int main(void) {
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){stack, 0, sizeof stack};
  fiber.uc_link = &scheduler;
  makecontext(&fiber, onFiber, 0);
  level8();
  swapcontext(&scheduler, &fiber);
  level8();
  walk(4);
  swapcontext(&scheduler, &fiber);
  split();
  swapcontext(&scheduler, &fiber);
  printf("%ld\n", reached);
}

// RUN: %exact "-O0 -I%S/Inputs" "-O2 -I%S/Inputs"
// CALLS: main 1
// CALLS: main;onFiber 1
// CALLS: main;onFiber;sleeper 1
// CALLS: main;onFiber;sleeper;leaf 3
// CALLS: main;onFiber;quiet 3
// TOTAL: inlined 39
