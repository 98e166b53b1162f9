// Two ucontext fibers yield mid-stack; only the contexts of the code that resumes them are checked.
#include <stdio.h>
#include <ucontext.h>

static volatile long total;
static ucontext_t scheduler, fibers[2];
static char stacks[2][1 << 17];

void fiber_yield(int id) { swapcontext(&fibers[id], &scheduler); }
void fiber_step(int id) { total += 100; fiber_yield(id); }
void fiber_main(int id) { for (int i = 0; i < 3; i++) fiber_step(id); }

void leaf(void) { total++; }
void resume(int id) { swapcontext(&scheduler, &fibers[id]); leaf(); }
void from_left(void) { resume(0); leaf(); }
void from_right(void) { resume(1); resume(0); leaf(); }

int main(void) {
  for (int id = 0; id < 2; id++) {
    getcontext(&fibers[id]);
    fibers[id].uc_stack = (stack_t){.ss_sp = stacks[id], .ss_size = sizeof stacks[id]};
    fibers[id].uc_link = &scheduler;
    makecontext(&fibers[id], (void (*)(void))fiber_main, 1, id);
  }
  // Fiber 0 runs to its end; fiber 1 is left suspended.
  for (int i = 0; i < 2; i++) { from_left(); from_right(); }
  leaf();
  printf("total %ld\n", total);
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;from_left 2
// CALLS: main;from_left;leaf 2
// CALLS: main;from_left;resume 2
// CALLS: main;from_left;resume;leaf 2
// CALLS: main;from_right 2
// CALLS: main;from_right;leaf 2
// CALLS: main;from_right;resume 4
// CALLS: main;from_right;resume;leaf 4
// CALLS: main;leaf 1
