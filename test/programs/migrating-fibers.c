// A fiber yields on one thread and goes on on another, in turn.
#include <pthread.h>
#include <stdio.h>
#include <ucontext.h>

static ucontext_t fiber, *scheduler;
static char stack[1 << 17];
static volatile long total;

__attribute__((noinline)) void in_fiber(void) { total++; }
__attribute__((noinline)) void in_thread(void) { total++; }
void step(void) { in_fiber(); swapcontext(&fiber, scheduler); in_fiber(); }
void fiber_main(void) { for (;;) step(); }

void *worker(void *unused) {
  ucontext_t here;
  scheduler = &here;
  swapcontext(&here, &fiber);
  in_thread();
  return NULL;
}

int main(void) {
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&fiber, fiber_main, 0);
  for (int i = 0; i < 400; i++) {
    pthread_t thread;
    if (i % 2) worker(NULL);
    else pthread_create(&thread, NULL, worker, NULL), pthread_join(thread, NULL);
  }
  printf("%ld\n", total);
}

// RUN: %exact
// CALLS: worker 400
// CALLS: worker;in_thread 400
// CALLS: worker;fiber_main 1
// CALLS: worker;fiber_main;step 400
// CALLS: worker;fiber_main;step;in_fiber 799
