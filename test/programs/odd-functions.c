// Computed goto, varargs, a naked function and an ifunc; the naked body and resolver are not checked.
#include <stdarg.h>
#include <stdio.h>

static volatile long total;

void op_add(void) { total += 1; }
void op_double(void) { total *= 2; }

void interpret(const unsigned char *pc) {
  static void *const labels[] = {&&halt, &&add, &&twice};
  goto *labels[*pc++];
add:
  op_add();
  goto *labels[*pc++];
twice:
  op_double();
  goto *labels[*pc++];
halt:
  return;
}

double accumulate(double sum, double x) { return sum + x; }

double sum_all(int n, ...) {
  va_list args;
  double sum = 0;
  va_start(args, n);
  for (int i = 0; i < n; i++) sum = accumulate(sum, va_arg(args, double));
  va_end(args);
  return sum;
}

#ifdef __aarch64__
#define ADD "add w0, w0, w1"
#else
#define ADD "leal (%rdi,%rsi), %eax"
#endif
__attribute__((naked)) int bare_add(int a, int b) { __asm__(ADD "\n\tret"); }
int call_bare(void) { return bare_add(40, 2); }

static int chosen(int x) { return x + 1; }
static int (*resolver(void))(int) { return chosen; }
int dispatched(int) __attribute__((ifunc("resolver")));

int main(void) {
  static const unsigned char code[] = {1, 1, 2, 1, 2, 0};
  interpret(code);
  interpret(code);
  double sum = sum_all(10, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.);
  int n = call_bare();
  for (int i = 0; i < 3; i++) n = dispatched(n);
  printf("total %ld sum %.1f n %d\n", total, sum, n);
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;call_bare 1
// CALLS: main;chosen 3
// CALLS: main;interpret 2
// CALLS: main;interpret;op_add 6
// CALLS: main;interpret;op_double 4
// CALLS: main;sum_all 1
// CALLS: main;sum_all;accumulate 10
