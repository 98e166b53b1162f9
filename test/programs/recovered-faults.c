// The program jumps out of its handlers, so what follows a fault does not run.
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>

static sigjmp_buf recovery;
long total;
static volatile int divisor;
static void recover(int number) { siglongjmp(recovery, 1); }

static void loaded(void) { total++; }
static void divided(void) { total++; }
static void summed(void) { total++; }
void load(volatile int *address) { total += *address; loaded(); }
#ifdef __aarch64__ // No division faults there.
void divide(int by) { divisor = *(by ? &divisor : NULL); divided(); }
#else
void divide(int by) { divisor = 1000 / by; divided(); }
#endif
void sum(volatile int **addresses, int count) {
  for (int i = 0; i < count; i++) total += *addresses[i], summed();
}

int main(void) {
  static const struct sigaction action = {.sa_handler = recover};
  sigaction(SIGSEGV, &action, NULL);
  signal(SIGFPE, recover);
  static volatile int *volatile address, *addresses[] = {&divisor, &divisor, NULL, &divisor};
  for (volatile int i = 0; i < 100; i++) {
    address = i % 10 ? NULL : &divisor;
    if (!sigsetjmp(recovery, 1)) load(address);
    if (!sigsetjmp(recovery, 1)) divide(i % 4);
    if (!sigsetjmp(recovery, 1)) sum(addresses, 4);
  }
}

// RUN: %exact
// CALLS: load 100
// CALLS: load;loaded 10
// CALLS: divide 100
// CALLS: divide;divided 75
// CALLS: sum 100
// CALLS: sum;summed 200
// TOTAL: recover 215
