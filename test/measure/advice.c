// Each part runs until it has had its share of the CPU.
// RUN: %scratch && bough-cc -O2 %s -o prog && clang -O2 -fsave-optimization-record -c %s
// RUN: bough record --with memory -- ./prog && bough advise -n 0 --remarks . | FileCheck %s
// CHECK-DAG: advice.c:[[@LINE+19]]: allocation-in-loop
// CHECK-DAG: allocations in {{[0-9,]+}} iterations
// CHECK-DAG: advice.c:[[@LINE+11]]: not-inlined
// CHECK-DAG: advice.c:[[@LINE+21]]: not-vectorized
// CHECK-DAG: not vectorized: cannot prove it is safe to reorder floating-point operations
// RUN: bough annotate --function sum | grep 'ms .* total += values'
// RUN: bough annotate --asm --function sum | grep 'ms .* advice.c:[0-9]* .* addss'
// RUN: bough-cc -O1 %s -o prog && not bough annotate --asm 2>&1 | grep 'has been rebuilt'
// RUN: echo '--- !Missed' > bad.opt.yaml && not bough advise --remarks bad.opt.yaml 2>&1 | grep 'bad.opt.yaml: cannot read'
#include <stdlib.h>
#include <time.h>
void *volatile kept;
float values[10000], result;
__attribute__((noinline)) unsigned tiny(unsigned x) { return x * x / 7 + 1; }
void calls(void) {
  for (unsigned i = 0, x = 1; i < 100000; i++)
    kept = (char *)0 + (x = tiny(x));
}
void churn(void) {
  for (int i = 0; i < 10000; i++)
    free(kept = malloc(64));
}
__attribute__((noinline)) void sum(void) {
  float total = 0;
  for (int k = 0; k < 10000; k++)
    total += values[k];
  result = total;
}
void repeat(void (*part)(void)) {
  for (clock_t end = clock() + 200000; clock() < end;)
    for (int i = 0; i < 100; i++)
      part();
}
int main(void) { repeat(calls), repeat(churn), repeat(sum); }
